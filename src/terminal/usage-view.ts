import chalk from 'chalk'
import type { SkillUsage, Usage } from '../skills/usage.ts'
import { describeComparison } from '../skills/watch.ts'
import { firstFew, plural } from '../system/text.ts'
import type { TelemetryRecord } from '../telemetry/record.ts'
import { table } from './table.ts'
import { indented, minute, nextStep, safe, wrap } from './text.ts'

const SKILLS_SHOWN = 20
const VERSIONS_SHOWN = 2
const HEAD = ['skill', 'uses', 'ok', 'failed', 'partial', 'unknown', 'fail %', 'failing signals']

/** Without `all`, the skills that most need a look, each with its newest versions. */
export function usageView({ items, unused }: Usage, all: boolean): string {
  if (items.every(({ invocations }) => invocations === 0)) {
    return `No use of ${items[0] ? safe(items[0].skill) : 'a skill'} is recorded yet.\n${nextStep('craik skills ingest')}`
  }
  const shown = all ? items : items.slice(0, SKILLS_SHOWN)
  const rows = shown.flatMap((item) => rowsOf(item, all))
  const hidden = items.reduce((sum, { versions }) => sum + versions.length, 0) - rows.length
  const latest = items[0]?.latest ?? []
  return [
    table(HEAD, rows) + (hidden > 0 ? chalk.dim(`\n${plural(hidden, 'more row')}: craik skills telemetry --all`) : ''),
    ...shown.map(comparisonOf),
    latest.length > 0 && `${chalk.dim('Latest uses')}\n${latest.map(recordLine).join('\n')}`,
    unused.length > 0 && wrap(`No recorded use: ${safe(firstFew(unused, all ? Infinity : SKILLS_SHOWN))}`),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function rowsOf({ skill, versions }: SkillUsage, all: boolean): string[][] {
  return versions
    .filter(({ mark }, index) => all || mark || index < VERSIONS_SHOWN)
    .map(({ version, mark, invocations, succeeded, failed, partial, unknown, failureRate, failingSignals }) => [
      safe(mark ? `${skill} (${mark})` : `${skill}@${version}`),
      ...[invocations, succeeded, failed, partial, unknown].map(String),
      failureRate === null ? '-' : `${Math.round(failureRate * 100)}%`,
      safe(
        failingSignals
          .slice(0, all ? undefined : 2)
          .map(({ name, count }) => `${name} (${count})`)
          .join(', '),
      ),
    ])
}

function comparisonOf({ skill, comparison }: SkillUsage): string | undefined {
  if (!comparison) return undefined
  const sentence = wrap(safe(describeComparison(skill, comparison)))
  return comparison.next ? `${chalk.red(sentence)}\n${nextStep(comparison.next)}` : sentence
}

function recordLine({ id, time, version, outcome, task, signals }: TelemetryRecord): string {
  const failed = signals
    .filter(({ status }) => status === 'failed')
    .map(({ name, detail }) => (detail ? `${name}: ${detail}` : name))
  const notes = [...(task ? [`task ${task}`] : []), ...failed].join('; ')
  const line = `${safe(id)}  ${minute(time)}  ${version === null ? '- ' : safe(`@${version}`)}  ${outcome}`
  return notes ? `${line}\n${indented(safe(notes), 2)}` : line
}
