import { dossierOf, type Dossier } from '../governance/dossier.ts'
import type { Rules } from '../governance/rules.ts'
import type { Workspace } from '../governance/workspace.ts'
import type { Proposal } from '../ledger/receipts.ts'
import { kindOf, type Kind } from '../ledger/subjects.ts'

/** In the order that they take effect: the policy last, since changing it voids the approvals that still wait. */
const RULES: Record<Kind, () => Promise<Rules>> = {
  skills: async () => (await import('../skills/rules.ts')).skillRules,
  learnings: async () => (await import('../learnings/rules.ts')).learningRules,
  purges: async () => (await import('../governance/purge.ts')).purgeRules,
  policy: async () => (await import('../governance/policy-change.ts')).policyRules,
}

export const KINDS = Object.keys(RULES) as Kind[]

export function rulesOf(kind: Kind): Promise<Rules> {
  return RULES[kind]()
}

export async function dossierFor(workspace: Workspace, proposal: Proposal): Promise<Dossier> {
  return dossierOf(workspace, proposal, await rulesOf(kindOf(proposal.subject)))
}
