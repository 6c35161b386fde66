// `craik review`. Everything is staged in memory from the bytes that were shown, and stored only after the last
// question: so a file that changes meanwhile is not signed, and Ctrl-C leaves nothing behind.
import type { Dossier } from '../../governance/dossier.ts'
import { stateOf } from '../../governance/proposals.ts'
import { approverOf, signVerdicts } from '../../governance/signing.ts'
import type { Workspace } from '../../governance/workspace.ts'
import type { SigningKey } from '../../identity/key-file.ts'
import type { Proposal } from '../../ledger/receipts.ts'
import { byId } from '../../ledger/record.ts'
import { kindOf, POLICY } from '../../ledger/subjects.ts'
import type { Outcome } from '../../skills/installing/attempt.ts'
import { promote } from '../../skills/installing/promote.ts'
import { finishRollback } from '../../skills/installing/rollback.ts'
import { orWhyNot } from '../../system/errors.ts'
import { agendaOf } from './agenda.ts'
import { dossierFor } from '../kinds.ts'
import type { Reviewer } from './reviewer.ts'
import { settle, type Settled } from '../settle.ts'
import { gatherVerdicts } from './verdicts.ts'

export interface Sitting {
  items: Settled[]
  applied: Outcome[]
  skipped: number
}

export async function holdSitting(workspace: Workspace, key: SigningKey, reviewer: Reviewer): Promise<Sitting> {
  const agenda = await agendaOf(workspace)
  const enrolled = await orWhyNot(() => approverOf(workspace, key))
  // Someone who is only about to be enrolled signs the policy that enrols them, and nothing else.
  const proposals = agenda.proposals.filter(({ subject }) => enrolled.value || subject === POLICY)
  const approver = enrolled.value ?? approverOf(workspace, key, proposals)
  for (const fault of agenda.faults) reviewer.showFault(fault)
  const { verdicts, skipped, spent } = await gatherVerdicts(
    { workspace, reviewer, approver },
    enrolled.value ? agenda.edits : [],
    proposals,
  )
  if (verdicts.length > 0) {
    reviewer.announceSigning(verdicts)
    await signVerdicts(workspace, approver, verdicts)
  }
  const signed = verdicts.map(({ proposal }) => proposal)
  const ready = await readyAmong(workspace, proposals, signed)
  const apply = ready.length > 0 && (await reviewer.mayApply(ready.map(({ heading }) => heading)))
  const accepted = apply ? ready.map(({ proposal }) => proposal) : []

  if (signed.length + accepted.length === 0 && !spent) return { items: [], applied: [], skipped }
  await workspace.ledger.flush()
  const applied: Outcome[] = []
  for (const proposal of accepted) {
    if (kindOf(proposal.subject) === 'skills')
      applied.push(await (proposal.change === 'rollback' ? finishRollback : promote)(workspace, proposal))
  }
  const touched = new Map([...signed, ...accepted].map((each) => [each.id, each]))
  return { items: await settle(workspace, [...touched.values()]), applied, skipped }
}

/** Skills wait for a yes, and so does whatever others had approved before. The rest takes effect by itself. */
async function readyAmong(workspace: Workspace, earlier: Proposal[], signed: Proposal[]): Promise<Dossier[]> {
  const asked = [
    ...earlier.filter((each) => !byId(signed, each.id)),
    ...signed.filter(({ subject }) => kindOf(subject) === 'skills'),
  ]
  const approved = asked.filter((each) => stateOf(workspace, each) === 'approved')
  const dossiers = await Promise.all(approved.map((each) => orWhyNot(() => dossierFor(workspace, each))))
  return dossiers.flatMap(({ value }) => (value && !value.progress.fault ? value : []))
}
