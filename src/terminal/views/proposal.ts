import { findProposal } from '../../governance/find.ts'
import type { Workspace } from '../../governance/workspace.ts'
import { dossierFor } from '../../project/kinds.ts'
import { previewPromotion } from '../../skills/installing/promote.ts'
import { needsReplay } from '../../trust/approvals.ts'
import type { Answer } from '../command.ts'
import { dossierJson, dossierView } from './dossier.ts'
import { gatesView } from './gates.ts'

export async function proposalAnswer(workspace: Workspace, typed: string): Promise<Answer> {
  const proposal = findProposal(workspace, typed)
  const dossier = await dossierFor(workspace, proposal)
  const gates =
    needsReplay(proposal) && dossier.state !== 'applied' ? (await previewPromotion(workspace, proposal)).gates : []
  return {
    json: { ...dossierJson(dossier), gates },
    text: () => `${dossierView(dossier)}\n\n${gatesView(gates)}`.trimEnd(),
  }
}
