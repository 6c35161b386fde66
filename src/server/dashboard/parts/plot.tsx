import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  Tooltip,
  type ChartConfiguration,
  type ChartType,
} from 'chart.js'
import type { VNode } from 'preact'
import { useEffect, useRef } from 'preact/hooks'

Chart.register(ArcElement, BarElement, LineElement, PointElement, BarController, LineController, PieController)
Chart.register(CategoryScale, LinearScale, Filler, Tooltip)

export const DAY_AXIS = { grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 7, autoSkipPadding: 16 } }
export const COUNT_AXIS = { beginAtZero: true, border: { display: false }, ticks: { precision: 0, maxTicksLimit: 5 } }
export const WHOLE_DAY = { mode: 'index', intersect: false } as const

/** A canvas cannot follow the style sheet, so it reads the theme each time that it is drawn. */
export function themed(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`)
}

interface Props<T extends ChartType> {
  /** The chart in words. */
  label: string
  /** It is drawn again when one of these changes. */
  data: unknown[]
  configure: () => ChartConfiguration<T, (number | null)[], string>
}

export function Plot<T extends ChartType>({ label, data, configure }: Props<T>): VNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  useEffect(() => {
    let chart: { destroy(): void } | undefined
    const draw = (): void => {
      chart?.destroy()
      const style = { color: themed('muted'), borderColor: themed('line'), font: { family: themed('sans') } }
      Chart.defaults.set('', { ...style, animation: false, maintainAspectRatio: false })
      Chart.defaults.set('plugins.tooltip', { padding: 10, boxPadding: 4 })
      chart = new Chart(canvas.current!, configure())
    }
    const listening = new AbortController()
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw, listening)
    draw()
    return () => {
      listening.abort()
      chart?.destroy()
    }
  }, data)
  return (
    <div class="plot">
      <canvas ref={canvas} role="img" aria-label={label} />
    </div>
  )
}
