import type { VNode } from 'preact'
import { toneOf } from '../../../system/tones.ts'

export function Badge({ status, label }: { status: string; label?: string }): VNode {
  return <span class={`badge ${toneOf(status)}`}>{label ?? status.replaceAll('-', ' ')}</span>
}
