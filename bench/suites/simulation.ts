import { CHANGES, simulate, SUITES } from '../../test/support/simulation.ts'
import type { Bench } from '../harness.ts'

const TRIALS = 2000

type Shares = Awaited<ReturnType<typeof simulate>>

/** For the suite of 20. */
const TARGETS: Record<string, (shares: Shares) => boolean> = {
  identical: (it) => it.regressed <= 0.05 && it.improved <= 0.05 && it.inconclusive <= 0.1 && it.runs <= 100,
  'one broken': ({ regressed }) => regressed >= 0.9,
  'bad ones fixed': ({ improved }) => improved >= 0.9,
  'one fixed, one broken': ({ held, improved }) => held + improved <= 0.05,
}

export default async function simulation(bench: Bench): Promise<void> {
  console.log('| fixtures | change | regressed | held | improved | inconclusive | runs | interval covers |')
  for (const [size, suite] of Object.entries(SUITES)) {
    for (const [change, changed] of Object.entries(CHANGES)) {
      const shares = await simulate(suite, changed(suite), TRIALS)
      const { regressed, held, improved, inconclusive, runs, covered } = shares
      const met = size === '20' ? TARGETS[change]?.(shares) : undefined
      const cells = [size, change, ...[regressed, held, improved, inconclusive].map(percent), runs.toFixed(1)]
      console.log(`| ${cells.join(' | ')} | ${percent(covered)} |${met === undefined ? '' : met ? ' ok' : ' MISSED'}`)
      if (met === false) bench.misses++
    }
  }
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`
}
