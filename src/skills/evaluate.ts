import type { Workspace } from '../governance/workspace.ts'
import type { Proposal, Replay } from '../ledger/receipts.ts'
import { nameOf } from '../ledger/subjects.ts'
import { replay, type ReplayRequest } from '../replay/replay.ts'
import { CraikError } from '../system/errors.ts'
import { needsReplay, replaysOf, unabsorbed } from '../trust/approvals.ts'
import { runnerHash } from '../trust/policy.ts'
import { basesOf } from './changes.ts'
import { storedSnapshot } from './snapshot.ts'

export type Watcher = Pick<ReplayRequest, 'allowCommands' | 'onProgress'>

/** Replays a proposal with the signed policy's runner, and stages the result. */
export async function stageReplay(workspace: Workspace, proposal: Proposal, watcher: Watcher): Promise<Replay> {
  const { ledger, policy, repo } = workspace
  const { subject } = proposal
  if (!needsReplay(proposal))
    throw new CraikError('bad-input', `${proposal.id} is not a change that is replayed.`, 'craik skills eval')
  const [base] = basesOf(workspace, proposal)
  const earlier = unabsorbed(replaysOf(ledger.record(subject), proposal, policy)).filter(
    (each) => each.base === (base?.digest ?? null),
  )
  const { verdict, details, fixtures, ...counts } = await replay({
    repo,
    skill: nameOf(subject),
    base: { digest: base?.digest ?? null, files: base?.files ?? [] },
    candidate: { digest: proposal.digest, files: storedSnapshot(ledger, proposal)?.files ?? [] },
    // A skill that helps does worse when it is gone, and could then never be deleted. Its loss is a risk to accept.
    settings: proposal.change === 'retire' ? { runner: 'static' } : policy,
    earlier: earlier.map((each) => each.fixtures),
    redact: (await workspace.redactor()).text,
    ...watcher,
  })
  return ledger.stage({
    ...workspace.envelope(subject),
    action: 'replay',
    status: verdict,
    proposal: proposal.id,
    base: base?.digest ?? null,
    candidate: proposal.digest,
    runner: runnerHash(policy),
    ...counts,
    fixtures,
    absorbs: verdict === 'error' ? [] : earlier.map(({ id }) => id),
    text: await ledger.stageText(details),
  })
}
