import { planOrStandIn, replaySummary } from '../governance/dossier.ts'
import { isOpen, openProposals, progressOf, stateOf, type State } from '../governance/proposals.ts'
import { summaries } from '../governance/summaries.ts'
import type { Workspace } from '../governance/workspace.ts'
import type { Change, Proposal, Replay } from '../ledger/receipts.ts'
import { byId } from '../ledger/record.ts'
import { nameOf } from '../ledger/subjects.ts'
import { compareText } from '../system/text.ts'
import { needsReplay, people } from '../trust/approvals.ts'
import { versionOf } from '../trust/chain.ts'
import { decidingReplay } from '../trust/gates.ts'

export interface ProposalRow {
  id: string
  skill: string
  change: Change
  status: State
  title: string
  actor: string
  time: string
  approvals: number
  quorum: number
  /** The result that the `replay` gate goes by. */
  replay: {
    id: string
    verdict: Replay['status']
    formOnly: boolean
    runs: number
    time: string
    summary: string
  } | null
}

/** Newest first. */
export async function listProposals(
  workspace: Workspace,
  { all, subject }: { all: boolean; subject?: string },
): Promise<ProposalRow[]> {
  const rowsOf = (each: string): ProposalRow[] => {
    const proposals = all ? workspace.ledger.record(each).proposals : openProposals(workspace, each)
    return proposals.filter(({ change }) => change !== 'adopt').map((proposal) => rowOf(workspace, proposal))
  }
  const rows = subject
    ? rowsOf(subject)
    : [...(await summaries(workspace, 'skills', all ? 'proposals' : 'open-proposals', rowsOf)).values()].flat()
  return rows.toSorted((a, b) => compareText(b.time, a.time))
}

/** Proposals that await a replay, and then those that have a result. */
export async function listReplays(workspace: Workspace): Promise<ProposalRow[]> {
  const rows = (await listProposals(workspace, { all: true })).filter(needsReplay)
  return [...rows.filter(({ replay, status }) => !replay && isOpen(status)), ...rows.filter(({ replay }) => replay)]
}

function rowOf(workspace: Workspace, proposal: Proposal): ProposalRow {
  const { id, change, actor, time } = proposal
  const status = stateOf(workspace, proposal)
  const version = versionOf(workspace.chain(proposal.subject), proposal)
  const { approvers, needed } = progressOf(workspace, proposal)
  const bound = byId(workspace.ledger.record(proposal.subject).replays, version?.approvals[0]?.review.replay)
  const replay = needsReplay(proposal) ? (bound ?? decidingReplay(workspace.caseOf(proposal))) : undefined
  return {
    id,
    skill: nameOf(proposal.subject),
    change,
    status,
    title: planOrStandIn(workspace, proposal).title,
    actor,
    time,
    approvals: version ? people(version.approvals).length : approvers.length,
    quorum: needed,
    replay: replay
      ? {
          id: replay.id,
          verdict: replay.status,
          formOnly: replay.formOnly,
          runs: replay.runs,
          time: replay.time,
          summary: replaySummary(workspace, replay),
        }
      : null,
  }
}
