// A transcript is read again as it grows, is copied when a conversation forks, and may show a use that the agent also
// recorded itself. Each use must still be one record.
import { groupBy } from '../system/group.ts'
import type { Repo } from '../system/repo.ts'
import { compareText } from '../system/text.ts'
import { readTelemetry } from './log.ts'
import type { TelemetryRecord } from './record.ts'
import { CORRECTION } from './use.ts'

export interface Changes {
  added: TelemetryRecord[]
  updated: TelemetryRecord[]
}

/** What the logs lack of these observed uses. */
export function changesFrom(repo: Repo, observed: TelemetryRecord[]): Changes {
  const added = new Map<string, TelemetryRecord>()
  const updated = new Map<string, TelemetryRecord>()
  for (const [skill, uses] of groupBy(
    observed.toSorted((a, b) => compareText(a.time, b.time)),
    (use) => use.skill,
  )) {
    const stored = readTelemetry(repo, skill, uses[0]?.time)
    const known = new Map(stored.map((record) => [record.replaces ?? record.id, record]))
    const reports = stored.filter(({ source, actor }) => !source && actor.startsWith('agent:'))
    for (const use of uses) {
      const old = known.get(use.id)
      const report = old?.replaces ? old : takeReport(reports, use)
      const seen = { ...use, task: old?.task ?? use.task }
      const record = report ? withReport(seen, report) : seen
      if (old && old.id === record.id && !isFurther(record, old)) continue
      known.set(use.id, record)
      const isNew = added.has(use.id) || !(old ?? report)
      ;(isNew ? added : updated).set(use.id, record)
    }
  }
  return { added: [...added.values()], updated: [...updated.values()] }
}

/** The record that an agent made of this skill while the use was under way. Each stands for one use only. */
function takeReport(reports: TelemetryRecord[], use: TelemetryRecord): TelemetryRecord | undefined {
  if (use.loadFailed || reports.length === 0) return undefined
  const end = new Date(Date.parse(use.time) + (use.durationMs ?? 0)).toISOString()
  const index = reports.findIndex(({ time }) => time >= use.time && time <= end)
  return index < 0 ? undefined : reports.splice(index, 1)[0]
}

/** The agent's word stands for the outcome, unless it gave none or the person then corrected it. */
function withReport(use: TelemetryRecord, report: TelemetryRecord): TelemetryRecord {
  const overruled = report.outcome === 'unknown' || use.signals.some(({ name }) => name === CORRECTION)
  const stated = report.signals.filter(({ name }) => !use.signals.some((signal) => signal.name === name))
  return {
    ...use,
    id: report.id,
    replaces: use.id,
    task: report.task ?? use.task,
    outcome: overruled ? use.outcome : report.outcome,
    signals: [...stated, ...use.signals],
    evidence: report.evidence,
  }
}

function isFurther(record: TelemetryRecord, old: TelemetryRecord): boolean {
  const progress = ({ durationMs = 0, tokens, signals }: TelemetryRecord): number[] => [
    durationMs,
    tokens?.output ?? 0,
    signals.length,
  ]
  const before = progress(old)
  const gains = progress(record).map((value, index) => value - before[index]!)
  return (gains.find((gain) => gain !== 0) ?? 0) > 0
}
