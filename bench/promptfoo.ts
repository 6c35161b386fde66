import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Bench, Program } from './harness.ts'

/** The newest release that runs on Node 20. */
export const PROMPTFOO = 'promptfoo@0.121.20'

export function promptfoo(bench: Bench, ...args: string[]): Program {
  const entry = join(bench.peer('--ignore-scripts', PROMPTFOO), 'promptfoo', 'dist', 'src', 'entrypoint.js')
  const offline = fileURLToPath(new URL('offline.cjs', import.meta.url))
  const env = { PROMPTFOO_DISABLE_TELEMETRY: '1', PROMPTFOO_DISABLE_UPDATE: '1', PROMPTFOO_DISABLE_SHARING: '1' }
  return { argv: [process.execPath, '--require', offline, entry, ...args], env }
}
