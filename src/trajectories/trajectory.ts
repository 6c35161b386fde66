// The craik format. It holds nothing of when or by whom it was made, so the same record gives the same bytes.
import type { Workspace } from '../governance/workspace.ts'
import { isDecision } from '../ledger/receipts.ts'
import { byId } from '../ledger/record.ts'
import { labelOf, POLICY } from '../ledger/subjects.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { unresolvedRisksOf } from '../skills/history.ts'
import type { TelemetryRecord } from '../telemetry/record.ts'
import { inOrder } from './entries.ts'
import { linksOf, type Document } from './links.ts'
import type { Scope } from './scope.ts'
import { stepOf, useStep, type Step } from './steps.ts'

const SCHEMA_VERSION = 'craik-trajectory-v1'

export interface Summary {
  schemaVersion: string
  kind: 'summary' | 'full'
  receiptIds: string[]
  evidenceIds: string[]
  policyEnvelopeIds: string[]
  replayFixtureIds: string[]
  replayResultIds: string[]
  unresolvedRiskIds: string[]
}

export interface Trajectory extends Summary {
  skill?: string
  task?: string
  /** Of a task: the learnings that were in its prompt. */
  servedLearningIds?: string[]
  taskIds: string[]
  telemetryIds: string[]
  proposalIds: string[]
  promotedVersionIds: string[]
  rollbackVersionIds: string[]
  steps: Step[]
}

const sorted = (ids: (string | undefined)[]): string[] => [...new Set(ids)].filter((id) => id !== undefined).toSorted()

function idsOf(documents: Document[], ...actions: string[]): string[] {
  return sorted(documents.filter(({ action }) => actions.includes(action)).map(({ id }) => id))
}

function linked(links: { relation: string; id: string }[], relation: string): string[] {
  return links.filter((link) => link.relation === relation).map(({ id }) => id)
}

export function summaryOf(workspace: Workspace, documents: Document[]): Summary {
  const links = documents.flatMap(linksOf)
  const decisions = documents.filter(isDecision)
  const risks = decisions.flatMap(({ id, subject }) => {
    const version = byId(workspace.chain(subject).versions, id)
    return version ? unresolvedRisksOf(version) : []
  })
  const policies = decisions.filter(({ subject }) => subject === POLICY).map(({ id }) => id)
  return {
    schemaVersion: SCHEMA_VERSION,
    kind: 'summary',
    receiptIds: sorted(documents.map(({ id }) => id)),
    evidenceIds: idsOf(documents, 'evidence'),
    policyEnvelopeIds: sorted([...linked(links, 'policy'), ...policies]),
    replayFixtureIds: sorted(linked(links, 'fixture')),
    replayResultIds: idsOf(documents, 'replay'),
    unresolvedRiskIds: sorted(risks),
  }
}

export function skillLabel({ skill }: Scope): string | undefined {
  return skill && labelOf(skill.subject) + (skill.version ? `@${Number(skill.version)}` : '')
}

export async function trajectoryOf(
  workspace: Workspace,
  scope: Scope,
  documents: Document[],
  uses: TelemetryRecord[],
): Promise<Trajectory> {
  const all = [...documents.map((document) => stepOf(workspace, document)), ...uses.map(useStep)]
  const steps = redacted(all.toSorted(inOrder), await workspace.redactor())
  const decisions = documents.filter(isDecision)
  return {
    ...summaryOf(workspace, documents),
    kind: 'full',
    skill: skillLabel(scope),
    task: scope.task,
    servedLearningIds: scope.served,
    taskIds: sorted([scope.task, ...steps.map(({ task }) => task)]),
    telemetryIds: sorted([...uses.map(({ id }) => id), ...linked(documents.flatMap(linksOf), 'telemetry')]),
    proposalIds: idsOf(documents, 'proposal'),
    promotedVersionIds: idsOf(decisions, 'adopt', 'promote'),
    rollbackVersionIds: idsOf(decisions, 'rollback'),
    steps,
  }
}

/** Again, because the policy's patterns may be newer than the text, and anyone can write to the store. */
function redacted(steps: Step[], redactor: Redactor): Step[] {
  const texts = redactor.deep(
    steps.map(({ actor, task, summary, diagnostics, observed }) => ({ actor, task, summary, diagnostics, observed })),
  )
  return steps.map((step, index) => ({ ...step, ...texts[index] }))
}
