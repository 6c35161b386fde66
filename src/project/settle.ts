import { deciding, stageIfApproved } from '../governance/decisions.ts'
import { progressOf, stateOf, type State } from '../governance/proposals.ts'
import type { Workspace } from '../governance/workspace.ts'
import type { Proposal } from '../ledger/receipts.ts'
import { kindOf, labelOf } from '../ledger/subjects.ts'
import { versionOf } from '../trust/chain.ts'
import { KINDS, rulesOf } from './kinds.ts'

/** Where a proposal stands after a signature. */
export interface Settled {
  id: string
  subject: string
  status: State
  approvers: string[]
  /** What it still lacks. */
  waitingFor: string | null
  decision: string | null
  next: string | null
}

/** Stores what is staged, and lets each proposal that takes effect on approval do so if it has its quorum. */
export function settle(workspace: Workspace, proposals: Proposal[]): Promise<Settled[]> {
  return deciding(workspace, async () => {
    await workspace.ledger.flush()
    for (const kind of KINDS) {
      const ofKind = proposals.filter(({ subject }) => kindOf(subject) === kind)
      const rules = ofKind.length > 0 ? await rulesOf(kind) : undefined
      if (!rules?.takeEffect) continue
      const decided = ofKind.filter((proposal) => !stageIfApproved(workspace, proposal))
      await workspace.ledger.flush()
      if (decided.length > 0) await rules.takeEffect(workspace, decided)
    }
    return proposals.map((proposal) => standing(workspace, proposal))
  })
}

function standing(workspace: Workspace, proposal: Proposal): Settled {
  const { id, subject, change } = proposal
  const status = stateOf(workspace, proposal)
  const { approvers, fault } = progressOf(workspace, proposal)
  const apply =
    change === 'rollback' ? `craik skills rollback ${labelOf(subject)} --apply` : `craik skills promote ${id} --apply`
  const nextSteps: Partial<Record<State, string>> = {
    approved: apply,
    pending: 'commit .craik, and ask another approver to run craik review',
  }
  return {
    id,
    subject,
    status,
    approvers,
    waitingFor: status === 'pending' ? (fault ?? null) : null,
    decision: versionOf(workspace.chain(subject), proposal)?.id ?? null,
    next: nextSteps[status] ?? null,
  }
}
