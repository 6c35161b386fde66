import chalk from 'chalk'
import type { Figures, SkillUsage, Usage, VersionUsage } from '../skills/usage.ts'
import { describeComparison, describeInterval } from '../skills/watch.ts'
import { firstFew, plural } from '../system/text.ts'
import type { TelemetryRecord } from '../telemetry/record.ts'
import { table } from './table.ts'
import { indented, minute, nextStep, safe, wrap } from './text.ts'

const SKILLS_SHOWN = 12
const VERSIONS_SHOWN = 2
const SIGNALS_SHOWN = 2
const HEAD = ['skill', 'uses', 'ok', 'failed', 'partial', 'unknown', 'fails', 'failing signals']

/** Without `all`, the skills that most need a look, each with its newest versions. */
export function usageView({ items, unused }: Usage, all: boolean): string {
  if (items.every(({ invocations }) => invocations === 0)) {
    return `No use of ${items[0] ? safe(items[0].skill) : 'a skill'} is recorded yet.\n${nextStep('craik skills ingest')}`
  }
  const shown = all ? items : items.slice(0, SKILLS_SHOWN)
  const more = items.length - shown.length
  const latest = items[0]?.latest ?? []
  return [
    tableOf(shown.flatMap((item) => rowsOf(item, all))),
    more > 0 && chalk.dim(`${plural(more, 'more skill')}: craik skills telemetry --all`),
    ...shown.filter(({ comparison }) => comparison?.regressed || items.length === 1).map(comparisonOf),
    latest.length > 0 && `${chalk.dim('Latest uses')}\n${latest.map(recordLine).join('\n')}`,
    unused.length > 0 && wrap(`No recorded use: ${safe(firstFew(unused, all ? Infinity : SKILLS_SHOWN))}`),
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** The figures are one column, aligned to the right here: a table's cost is by the cell. */
function tableOf(rows: string[][]): string {
  const widths = HEAD.map((title, column) =>
    rows.reduce((most, cells) => Math.max(most, cells[column]!.length), title.length),
  )
  const joined = (cells: string[]): string[] => {
    const figures = cells.map((cell, column) => cell.padStart(widths[column]!)).slice(1, -1)
    return [cells[0]!, figures.join(' '), cells.at(-1)!]
  }
  return table(joined(HEAD), rows.map(joined))
}

/** A skill's row names its failing signals. Below it, the two versions that are compared show their intervals. */
function rowsOf(item: SkillUsage, all: boolean): string[][] {
  const { skill, versions, comparison } = item
  const signals = ({ failingSignals = [] }: Partial<SkillUsage>): string =>
    failingSignals
      .slice(0, all ? undefined : SIGNALS_SHOWN)
      .map(({ name, count }) => `${count} ${name}`)
      .join(', ')
  const label = ({ version, mark }: VersionUsage): string => (mark ? ` (${mark})` : `@${version}`)
  if (versions.length === 1) return [row(skill + label(versions[0]!), item, signals(item))]
  const note = ({ version, failingSignals }: VersionUsage): string => {
    const rate = [comparison?.live, comparison?.before].find((each) => each?.version === version)
    return failingSignals ? signals({ failingSignals }) : rate ? `ok likely ${describeInterval(rate)}` : ''
  }
  const listed = versions.filter(({ mark }, index) => all || mark || index < VERSIONS_SHOWN)
  return [row(skill, item, signals(item)), ...listed.map((each) => row(`  ${label(each).trim()}`, each, note(each)))]
}

function row(
  label: string,
  { invocations, succeeded, failed, partial, unknown, failureRate }: Figures,
  note: string,
): string[] {
  const rate = failureRate === null ? '-' : `${Math.round(failureRate * 100)}%`
  return [safe(label), ...[invocations, succeeded, failed, partial, unknown].map(String), rate, safe(note)]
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
