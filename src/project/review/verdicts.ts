// Takes a reviewer through a sitting's items, and gathers what is to be signed.
import type { Dossier } from '../../governance/dossier.ts'
import type { Approver, Verdict } from '../../governance/signing.ts'
import type { Workspace } from '../../governance/workspace.ts'
import type { Proposal } from '../../ledger/receipts.ts'
import { SecretsFound } from '../../ledger/secret-scan.ts'
import { kindOf, nameOf } from '../../ledger/subjects.ts'
import { candidateOf } from '../../skills/candidate.ts'
import { fileChanges } from '../../skills/changes.ts'
import { stageReplay } from '../../skills/replaying/evaluate.ts'
import { stageSkillProposal } from '../../skills/propose.ts'
import { orWhyNot } from '../../system/errors.ts'
import { needsReplay } from '../../trust/approvals.ts'
import { groundGates } from '../../trust/gates.ts'
import type { Edit } from './agenda.ts'
import { hasApproved } from '../approve.ts'
import { dossierFor } from '../kinds.ts'
import { verdictFrom, type Choice, type Reviewer } from './reviewer.ts'

interface Table {
  workspace: Workspace
  reviewer: Reviewer
  approver: Approver
}

export interface Gathered {
  verdicts: Verdict[]
  skipped: number
  /** A runner was used. Its result is kept whatever the verdict, since one that nobody liked still counts. */
  spent: boolean
}

export async function gatherVerdicts(table: Table, edits: Edit[], proposals: Proposal[]): Promise<Gathered> {
  const { workspace, reviewer } = table
  const waiting = await awaitingVerdict(table, proposals)
  const many = waiting.filter(({ proposal }) => kindOf(proposal.subject) === 'learnings')
  const singles = waiting.filter((dossier) => !many.includes(dossier))
  const total = edits.length + singles.length
  const shared = edits.length > 1 ? await reviewer.sharedReason(edits.map(titleOf)) : ''
  const verdicts: Verdict[] = []
  let skipped = 0
  let spent = false
  const keep = (dossiers: Dossier[], choice: Choice): void => {
    if (choice.status === 'skipped') skipped++
    verdicts.push(...dossiers.flatMap((dossier) => verdictFrom(dossier, choice) ?? []))
  }
  for (const [index, item] of [...edits, ...singles].entries()) {
    const place = `${index + 1} of ${total}`
    const undo = workspace.ledger.checkpoint()
    const { value: dossiers = [], error } = await orWhyNot(async () => {
      return replayed(
        table,
        'candidates' in item ? await proposeEdit(table, item, place, shared) : await completed(table, item, place),
      )
    })
    if (error) reviewer.showFault(error)
    const choice: Choice = dossiers.length > 0 ? await reviewer.judge(dossiers) : { status: 'skipped' }
    const ran = dossiers.some(({ replay }) => replay && !replay.formOnly)
    if (choice.status === 'skipped' && !ran) undo()
    spent ||= ran
    keep(dossiers, choice)
  }
  if (many.length > 0) (await reviewer.judgeMany(many)).forEach((choice, index) => keep([many[index]!], choice))
  return { verdicts, skipped, spent }
}

async function awaitingVerdict({ workspace, reviewer, approver }: Table, proposals: Proposal[]): Promise<Dossier[]> {
  const dossiers: Dossier[] = []
  for (const proposal of proposals) {
    const { value, error } = await orWhyNot(() => dossierFor(workspace, proposal))
    if (error) reviewer.showFault(error)
    if (value && value.progress.fault && !hasApproved(workspace, approver, value)) dossiers.push(value)
  }
  return dossiers
}

function titleOf({ candidates, before, after }: Edit): string {
  const names = candidates.map(({ subject }) => nameOf(subject))
  if (names.length > 1) return `${names[0]} renamed to ${names[1]}`
  if (after.digest === null) return `${names[0]} deleted`
  return `${names[0]} ${before ? 'edited' : 'added'}`
}

async function proposeEdit(
  { workspace, reviewer }: Table,
  edit: Edit,
  place: string,
  shared: string,
): Promise<Proposal[]> {
  reviewer.showEdit(titleOf(edit), fileChanges(edit.before, edit.after), place)
  const why = shared || (await reviewer.why())
  const given = { title: why, benefit: why, evidence: [`${workspace.actor} says: ${why}`] }
  const proposals: Proposal[] = []
  for (const candidate of why ? edit.candidates : []) {
    const proposal = await stageSkillProposal(workspace, candidate, given).catch(async (error: unknown) => {
      if (!(error instanceof SecretsFound) || !(await reviewer.areNoSecrets(error))) throw error
      return stageSkillProposal(workspace, candidate, { ...given, notSecrets: error.fingerprints })
    })
    proposals.push(proposal)
  }
  return proposals
}

/** A proposal that came without a benefit or evidence gets them from the reviewer. */
async function completed({ workspace, reviewer }: Table, dossier: Dossier, place: string): Promise<Proposal[]> {
  const { proposal } = dossier
  reviewer.showProposal(dossier, place)
  if (!needsReplay(proposal)) return [proposal]
  const [plan, evidence] = groundGates(workspace.caseOf(proposal))
  const why = plan.ok && evidence.ok ? '' : await reviewer.why()
  if (!why) return [proposal]
  const candidate = candidateOf(workspace, proposal)
  return [
    await stageSkillProposal(workspace, candidate, {
      benefit: plan.ok ? undefined : why,
      evidence: [`${workspace.actor} says: ${why}`],
    }),
  ]
}

/** Only a replay that costs money is asked about. */
async function mayReplay({ workspace, reviewer }: Table, { change }: Proposal): Promise<boolean> {
  const { runner } = workspace.policy
  return change === 'retire' || !['claude', 'codex'].includes(runner) || reviewer.maySpendOn(runner)
}

async function replayed(table: Table, proposals: Proposal[]): Promise<Dossier[]> {
  const { workspace, reviewer } = table
  const dossiers: Dossier[] = []
  for (const proposal of proposals) {
    const dossier = await dossierFor(workspace, proposal)
    const due = needsReplay(proposal) && ['inconclusive', 'error', undefined].includes(dossier.replay?.status)
    if (due && (await mayReplay(table, proposal))) await stageReplay(workspace, proposal, reviewer)
    dossiers.push(due ? await dossierFor(workspace, proposal) : dossier)
  }
  return dossiers
}
