import * as v from 'valibot'
import type { Proposal, Replay, Review } from '../ledger/receipts.ts'
import { byId, LOST_TEXT } from '../ledger/record.ts'
import { kindOf, labelOf, nameOf } from '../ledger/subjects.ts'
import { parentsOf, versionOf } from '../trust/chain.ts'
import { staleness, type Blocker } from '../trust/gates.ts'
import { citedBy, type Cited } from './evidence.ts'
import { progressOf, rejectionsOf, stateOf, type Progress, type State } from './proposals.ts'
import type { FileChange, Risk, Rules } from './rules.ts'
import type { Plan, Workspace } from './workspace.ts'

/** All that a person has in front of them when they sign. */
export interface Dossier {
  proposal: Proposal
  state: State
  /** Such as `docs@1 -> docs@2`. */
  heading: string
  plan: Plan
  changes: FileChange[]
  evidence: Cited[]
  replay?: Replay & { summary: string }
  risks: Risk[]
  notes: string[]
  progress: Progress
  blockers: Blocker[]
}

export async function dossierOf(workspace: Workspace, proposal: Proposal, rules: Rules): Promise<Dossier> {
  const { changes, replay, risks = [], blockers = [], notes = [] } = await rules.assess(workspace, proposal)
  const state = stateOf(workspace, proposal)
  // What is applied can be signed again, for a base branch whose policy has moved on meanwhile.
  const stale = state === 'applied' ? undefined : staleness(workspace.chain(proposal.subject), proposal)
  return {
    proposal,
    state,
    heading: headingOf(workspace, proposal),
    plan: planOrStandIn(workspace, proposal),
    changes,
    evidence: citedBy(workspace, proposal),
    replay: replay && { ...replay, summary: replaySummary(workspace, replay) },
    risks,
    notes: [...notes, ...rejectionNotes(workspace, proposal)],
    progress: progressOf(
      workspace,
      proposal,
      risks.map(({ id }) => id),
    ),
    blockers: stale ? [stale, ...blockers] : blockers,
  }
}

export function planOrStandIn(workspace: Workspace, proposal: Proposal): Plan {
  return workspace.planOf(proposal) ?? { title: LOST_TEXT }
}

export function replaySummary({ ledger }: Workspace, replay: Replay): string {
  return ledger.json(replay.text, v.object({ summary: v.string() }))?.summary ?? ''
}

export function reasonOf({ ledger }: Workspace, review: Review): string {
  return ledger.json(review.text, v.object({ reason: v.string() }))?.reason ?? ''
}

export function headingOf(workspace: Workspace, proposal: Proposal): string {
  const chain = workspace.chain(proposal.subject)
  const name = kindOf(proposal.subject) === 'skills' ? nameOf(proposal.subject) : labelOf(proposal.subject)
  const parents = parentsOf(chain, proposal)
  const number = versionOf(chain, proposal)?.number ?? Math.max(0, ...parents.map((parent) => parent.number)) + 1
  const from = parents.filter(({ proposal: { digest } }) => digest !== null).map((parent) => `${name}@${parent.number}`)
  const target = byId(chain.versions, proposal.target)
  const to = proposal.digest === null ? 'deleted' : `${name}@${number}${target ? ` (as @${target.number})` : ''}`
  return `${from.join(' + ') || (target ? 'deleted' : 'new')} -> ${to}`
}

/** Proposing the same bytes again must not hide that someone said no. */
function rejectionNotes(workspace: Workspace, { subject, digest, id }: Proposal): string[] {
  const alike = workspace.ledger.record(subject).proposals.filter((other) => other.digest === digest)
  return alike.flatMap((other) =>
    rejectionsOf(workspace, other).map(({ person, review }) => {
      return `${person} rejected ${other.id === id ? 'it' : `the same change in ${other.id}`}: ${reasonOf(workspace, review)}`
    }),
  )
}
