// What the ledger says of each skill, in the few facts that lists need.
import { planOrStandIn } from '../governance/dossier.ts'
import { openProposals } from '../governance/proposals.ts'
import { summaries } from '../governance/summaries.ts'
import type { Workspace } from '../governance/workspace.ts'
import { ManifestSchema } from '../ledger/manifest.ts'
import type { Change, Proposal } from '../ledger/receipts.ts'
import { nameOf } from '../ledger/subjects.ts'
import { timeOf } from '../trust/chain.ts'

export interface Head {
  /** The decision's id. */
  id: string
  number: number
  parents: string[]
  change: Change
  time: string
  /** Null once the skill is retired. */
  digest: string | null
  folder?: string
}

export interface SkillFacts {
  subject: string
  name: string
  /** None if it is only proposed, and several in a fork. */
  heads: Head[]
  open: { id: string; change: Change; digest: string | null; title: string }[]
  faults: number
}

export function folderOf({ ledger }: Workspace, proposal: Proposal): string | undefined {
  return ledger.json(proposal.content, ManifestSchema)?.folder
}

/** Recomputed from the skill's receipts. */
export function factsOf(workspace: Workspace, subject: string): SkillFacts {
  const chain = workspace.chain(subject)
  return {
    subject,
    name: nameOf(subject),
    heads: chain.heads.map((version) => {
      const { id, number, proposal } = version
      return {
        id,
        number,
        parents: proposal.parents,
        change: proposal.change,
        time: timeOf(version),
        digest: proposal.digest,
        folder: folderOf(workspace, proposal),
      }
    }),
    open: openProposals(workspace, subject).map((proposal) => {
      return {
        id: proposal.id,
        change: proposal.change,
        digest: proposal.digest,
        title: planOrStandIn(workspace, proposal).title,
      }
    }),
    faults: workspace.faultsOf(subject).length,
  }
}

/** Every skill's facts, from a cache: for lists, and never for a gate. */
export async function catalogue(workspace: Workspace): Promise<SkillFacts[]> {
  return [...(await summaries(workspace, 'skills', 'skill-facts', (subject) => factsOf(workspace, subject))).values()]
}
