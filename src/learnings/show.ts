import * as v from 'valibot'
import { reasonOf } from '../governance/dossier.ts'
import { approvalsOf, rejectionsOf, stateOf, type State } from '../governance/proposals.ts'
import type { Workspace } from '../governance/workspace.ts'
import { LOST_TEXT } from '../ledger/record.ts'
import { findLearning } from './catalogue.ts'
import { lessonOf, type Learning } from './learning.ts'
import { learningSubject } from '../ledger/subjects.ts'
import type { Lesson } from './lesson.ts'
import { useOf, type Use } from './serving/served.ts'

const SummarySchema = v.object({ summary: v.string() })

export interface LearningEvidence {
  id: string
  actor: string
  time: string
  summary: string
}

export interface Step {
  proposal: string
  state: State
  actor: string
  time: string
  change: 'set' | 'delete'
  /** Null for a deletion, and once it is purged. */
  lesson: Lesson | null
  approvers: string[]
  rejections: { person: string; reason: string }[]
}

export interface LearningDetail extends Learning {
  evidence: LearningEvidence[]
  /** Every change that was proposed, oldest first. */
  history: Step[]
  served: Use
}

export function showLearning(workspace: Workspace, typed: string): LearningDetail {
  const learning = findLearning(workspace, typed)
  const subject = learningSubject(learning.id)
  const history = workspace.ledger.record(subject).proposals.map((proposal): Step => ({
    proposal: proposal.id,
    state: stateOf(workspace, proposal),
    actor: proposal.actor,
    time: proposal.time,
    change: proposal.content ? 'set' : 'delete',
    lesson: lessonOf(workspace, proposal) ?? null,
    approvers: [...new Set(approvalsOf(workspace, proposal).map(({ actor }) => actor))],
    rejections: rejectionsOf(workspace, proposal).map(({ person, review }) => ({
      person,
      reason: reasonOf(workspace, review),
    })),
  }))
  return { ...learning, evidence: evidenceOf(workspace, subject), history, served: useOf(workspace.repo, learning.id) }
}

export function evidenceOf({ ledger }: Workspace, subject: string): LearningEvidence[] {
  return ledger.record(subject).evidence.map(({ id, actor, time, text }) => ({
    id,
    actor,
    time,
    summary: ledger.json(text, SummarySchema)?.summary ?? LOST_TEXT,
  }))
}
