// Learnings come by the dozen, so each takes a few lines, and one answer can cover them all.
import chalk from 'chalk'
import type { Dossier } from '../../governance/dossier.ts'
import { approverOf, signVerdicts } from '../../governance/signing.ts'
import type { Workspace } from '../../governance/workspace.ts'
import type { SigningKey } from '../../identity/key-file.ts'
import type { Learning } from '../../learnings/learning.ts'
import { learningSubject } from '../../ledger/subjects.ts'
import { MORE_EVIDENCE } from '../../learnings/rules.ts'
import { byId } from '../../ledger/record.ts'
import { hasApproved } from '../../project/approve.ts'
import { dossierFor } from '../../project/kinds.ts'
import { verdictFrom, type Choice } from '../../project/review/reviewer.ts'
import { settle } from '../../project/settle.ts'
import { revealHidden } from '../../system/hidden.ts'
import { plural } from '../../system/text.ts'
import { tell } from '../output.ts'
import { askChoice, askSome, askYes } from './prompts.ts'
import { hanging, indented, safe, terminalWidth } from '../text.ts'
import { askVerdict, REJECT, SKIP, withReason } from './verdict.ts'

const GUTTER = 6
const MOST_CITED = 3

/** The sentence that agents would get, and the facts about it. */
function sheet(bytes: Buffer | undefined): string[] {
  return bytes?.toString().trimEnd().split('\n').map(revealHidden) ?? []
}

function warningsOf({ notes, blockers }: Dossier): string[] {
  return [
    ...blockers.map(({ reason }) => `It cannot be approved: ${reason}.`),
    ...notes.filter((note) => !note.startsWith(MORE_EVIDENCE)),
  ]
}

function entryView(dossier: Dossier, number?: number): string {
  const { proposal, changes, evidence, notes, progress } = dossier
  const [now, facts] = sheet(changes[0]?.after)
  const olds = changes.map(({ before }) => sheet(before)).filter(([old]) => old !== undefined)
  const about = facts ?? olds[0]?.[1]
  const lines = [
    ...olds.filter(([old]) => old !== now).map(([old]) => [chalk.red('-'), chalk.red(old)]),
    ...(now ? [[olds.some(([old]) => old === now) ? '~' : chalk.green('+'), now]] : []),
  ]
  const label = (index: number): string => (index === 0 && number ? String(number) : '').padStart(GUTTER - 3)
  const details = [
    [changes[0]?.path, about, `by ${proposal.actor}`].filter(Boolean).join(', '),
    ...olds.filter(([, old]) => old !== about).map(([, old]) => `was ${old}`),
    ...evidence.slice(0, MOST_CITED).map(({ summary }) => summary),
    ...(evidence.length > MOST_CITED ? [`and ${evidence.length - MOST_CITED} more pieces of evidence`] : []),
    ...notes.filter((note) => note.startsWith(MORE_EVIDENCE)),
    ...(progress.needed > 1
      ? [`${progress.approvers.length} of ${progress.needed} approvals ${progress.approvers.join(', ')}`]
      : []),
  ]
  return [
    ...lines.map(([sign, text], index) => hanging(`${chalk.dim(label(index))} ${sign}`, GUTTER, text!)),
    ...details.map((detail) => indented(chalk.dim(safe(detail)), GUTTER)),
    ...warningsOf(dossier).map((warning) => hanging(chalk.yellow('    !'), GUTTER, chalk.yellow(safe(warning)))),
  ].join('\n')
}

/** One that has a warning is approved only if it is ticked, or asked about by itself. */
export async function judgeLearnings(dossiers: Dossier[]): Promise<Choice[]> {
  const numbers = new Map(dossiers.map((dossier, index) => [dossier, index + 1]))
  const several = dossiers.length > 1
  tell(`${dossiers.map((dossier) => entryView(dossier, several ? numbers.get(dossier) : undefined)).join('\n')}\n`)
  if (!several) return [await verdictOn(dossiers[0]!)]
  const plain = dossiers.filter((dossier) => warningsOf(dossier).length === 0)
  const approvable = dossiers.filter(({ blockers }) => blockers.length === 0)
  const warned = dossiers.length - plain.length
  const approveAll =
    warned > 0 ? `Approve ${plain.length}, and go through the ${warned} with a warning` : `Approve all ${plain.length}`
  const way = await askChoice('These learnings', [
    ...(plain.length > 0 ? [{ name: approveAll, value: 'approved' }] : []),
    ...(approvable.length > 1 ? [{ name: 'Tick those to approve', value: 'tick' }] : []),
    { name: 'One by one', value: 'each' },
    { name: `Reject all ${dossiers.length}`, value: 'rejected' },
    SKIP,
  ])
  const choices = new Map<Dossier, Choice>()
  const give = (some: Dossier[], choice: Choice): void => some.forEach((dossier) => choices.set(dossier, choice))
  if (way === 'approved') give(plain, { status: 'approved' })
  if (way === 'rejected' || way === 'skipped') give(dossiers, await withReason(way))
  if (way === 'tick') {
    give(await ticked(approvable, numbers), { status: 'approved' })
    const rest = dossiers.filter((dossier) => !choices.has(dossier))
    const ways = [{ name: 'Leave pending', value: 'skipped' }, REJECT] as const
    if (rest.length > 0) give(rest, await withReason(await askChoice(`The other ${rest.length}`, [...ways])))
  }
  for (const dossier of dossiers.filter((each) => !choices.has(each))) {
    tell(`\n${entryView(dossier, numbers.get(dossier))}`)
    choices.set(dossier, await verdictOn(dossier))
  }
  return dossiers.map((dossier) => choices.get(dossier)!)
}

function ticked(dossiers: Dossier[], numbers: Map<Dossier, number>): Promise<Dossier[]> {
  const boxes = dossiers.map((dossier) => {
    const [{ before, after } = {}] = dossier.changes
    const title = `${numbers.get(dossier)} ${after ? '' : 'Delete: '}${sheet(after ?? before)[0]}`
    return { name: title.slice(0, terminalWidth() - GUTTER), value: dossier, checked: warningsOf(dossier).length === 0 }
  })
  return askSome('Approve', boxes)
}

function verdictOn(dossier: Dossier): Promise<Choice> {
  return askVerdict(dossier.blockers.length > 0 ? undefined : 'Approve', warningsOf(dossier).length > 0)
}

/** Shows changes that were just made, and signs them: all of them, or with `ask` those that the person approves. */
export async function signNow(
  workspace: Workspace,
  key: SigningKey,
  learnings: Learning[],
  { ask }: { ask: boolean },
): Promise<void> {
  const approver = approverOf(workspace, key)
  const dossiers: Dossier[] = []
  for (const [id, pending] of new Map(learnings.map((each) => [each.id, each.pending]))) {
    const dossier = await dossierFor(
      workspace,
      byId(workspace.ledger.record(learningSubject(id)).proposals, pending?.proposal)!,
    )
    if (dossier.blockers.length === 0 && !hasApproved(workspace, approver, dossier)) dossiers.push(dossier)
  }
  if (dossiers.length === 0) return
  const inBulk = ask && dossiers.length > 1
  if (!inBulk) tell(`${dossiers.map((dossier) => entryView(dossier)).join('\n')}\n`)
  if (ask && !(await askYes(inBulk ? `Review ${plural(dossiers.length, 'change')} now?` : 'Sign it now?', true))) return
  const choices = inBulk ? await judgeLearnings(dossiers) : []
  const verdicts = dossiers.flatMap(
    (dossier, index) => verdictFrom(dossier, choices[index] ?? { status: 'approved' }) ?? [],
  )
  if (verdicts.length === 0) return
  await signVerdicts(workspace, approver, verdicts)
  await settle(
    workspace,
    verdicts.map(({ proposal }) => proposal),
  )
}
