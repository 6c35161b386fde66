import chalk from 'chalk'
import { replaySummary } from '../../governance/dossier.ts'
import { findProposal } from '../../governance/find.ts'
import type { Workspace } from '../../governance/workspace.ts'
import { listReplays } from '../../skills/proposal-list.ts'
import { coloured } from '../../terminal/colours.ts'
import { Args, defineCommand, type Answer } from '../../terminal/command.ts'
import { limitFlag } from '../../terminal/flags.ts'
import { listAnswer } from '../../terminal/list-view.ts'
import { nextStep, safe } from '../../terminal/text.ts'
import { passes } from '../../trust/approvals.ts'

export default defineCommand({
  summary: 'Replay a proposal, or list replay results and what awaits one',
  examples: ['craik skills eval', 'craik skills eval skill_proposal_docs'],
  needs: 'session',
  args: { proposal: Args.string({ description: 'The proposal to replay. Without it, nothing is spent' }) },
  flags: { limit: limitFlag },
  async run({ args, flags, workspace }) {
    if (args.proposal) return replayAnswer(workspace(), args.proposal)
    const items = await listReplays(workspace())
    return listAnswer({
      items: items.map(({ id, skill, status, replay }) => ({
        id: null,
        verdict: 'awaiting',
        runs: 0,
        summary: '',
        ...replay,
        proposal: id,
        skill,
        status,
      })),
      limit: flags.limit,
      head: ['proposal', 'skill', 'verdict', 'result'],
      row: ({ proposal, skill, verdict, summary }) => [safe(proposal), safe(skill), coloured(verdict), safe(summary)],
      empty: ['Nothing has been replayed, and nothing awaits a replay.', 'craik skills propose SKILL'],
      next: items[0] && !items[0].replay ? `craik skills eval ${items[0].id}` : undefined,
    })
  },
})

async function replayAnswer(workspace: Workspace, typed: string): Promise<Answer> {
  const [{ stageReplay }, { replayWatcher }] = await Promise.all([
    import('../../skills/evaluate.ts'),
    import('../../terminal/replay-view.ts'),
  ])
  const proposal = findProposal(workspace, typed)
  const result = await stageReplay(workspace, proposal, replayWatcher())
  await workspace.ledger.flush()
  const { id, status: verdict, runs, formOnly, fixtures } = result
  const summary = replaySummary(workspace, result)
  return {
    json: { id, verdict, runs, formOnly, proposal: proposal.id, summary, fixtures },
    text: () =>
      `${chalk.bold(safe(id))}  ${coloured(verdict)}: ${safe(summary)}${passes(result) ? `\n${nextStep('craik review')}` : ''}`,
    exitCode: passes(result) ? 0 : verdict === 'error' ? 5 : 1,
  }
}
