// A seeded simulation of watching. Run this file to print the table in docs/telemetry.md.
import { createHash } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { hasRegressed } from '../src/telemetry/regression.ts'

const EARLIER_USES = 100

interface Scenario {
  /** Each version's true rate of success. */
  before: number
  after: number
  uses: number
  trials: number
}

/** The share of trials in which a look after each use of the live version raises the alarm at least once. */
export function alarmRate({ before, after, uses, trials }: Scenario): number {
  let alarms = 0
  for (let trial = 0; trial < trials; trial++) {
    const draws = createHash('shake128', { outputLength: 2 * (EARLIER_USES + uses) })
      .update(String(trial))
      .digest()
    const earlier = { succeeded: 0, failed: 0, partial: 0, unknown: 0 }
    const live = { ...earlier }
    for (let use = 0; use < EARLIER_USES + uses; use++) {
      const [counts, rate] = use < EARLIER_USES ? [earlier, before] : [live, after]
      counts[draws.readUInt16BE(2 * use) / 2 ** 16 < rate ? 'succeeded' : 'failed']++
      if (!hasRegressed(earlier, live)) continue
      alarms++
      break
    }
  }
  return alarms / trials
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const steady = [0.5, 0.7, 0.9, 0.98].map((rate) => ({ before: rate, after: rate, uses: 500 }))
  const falls = [
    { after: 0.6, uses: 60 },
    { after: 0.6, uses: 30 },
    { after: 0.75, uses: 200 },
  ].map((fall) => ({ before: 0.9, ...fall }))
  console.table(
    [...steady, ...falls].map((scenario) => ({ ...scenario, alarms: alarmRate({ ...scenario, trials: 10_000 }) })),
  )
}
