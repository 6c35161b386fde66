// What only a trusted earlier commit can show: that history was added to, and never cut, replaced or backdated.
import { existsSync } from 'node:fs'
import { purgedBlobs } from '../../governance/blob-uses.ts'
import { rejectionsOf } from '../../governance/proposals.ts'
import type { Workspace } from '../../governance/workspace.ts'
import { blobPath, BLOBS, LEDGER, receiptPath } from '../../ledger/paths.ts'
import { byId, RESTORE_STORE, type Fault, type SubjectRecord } from '../../ledger/record.ts'
import { GROUPS, kindOf, labelOf, POLICY } from '../../ledger/subjects.ts'
import { risksOf } from '../../skills/risks.ts'
import { CraikError, orWhyNot } from '../../system/errors.ts'
import { gitRecords, tryGit } from '../../system/git.ts'
import { hashOfId, matchesId } from '../../system/ids.ts'
import type { Repo } from '../../system/repo.ts'
import { firstFew, plural } from '../../system/text.ts'
import { people, type Signed } from '../../trust/approvals.ts'
import type { Version } from '../../trust/chain.ts'
import { withQuorum } from '../../trust/history.ts'
import { descends } from '../../trust/policies.ts'

/** The store as a trusted commit has it. Files are named by their content, so their paths say it all. */
export interface Base {
  commit: string
  paths: Set<string>
}

const STORED_FILE = /\/[0-9a-f]{64}\.(json|blob)$/
// Fewer digits could be matched by a key that was ground out for the purpose.
const LEAST_PINNED_DIGITS = 32

export function readBase(repo: Repo, ref: string): Base {
  const commit = tryGit(repo, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])
    ?.toString()
    .trim()
  if (!commit)
    throw new CraikError(
      'integrity',
      `The base "${ref}" cannot be read, so nothing can be verified against it.`,
      'git fetch origin   (in CI, check out with fetch-depth: 0)',
    )
  // git prefers a tag to a branch of the same name, and a tag is seldom protected.
  const names = ['tags', 'heads', 'remotes'].map((kind) => `refs/${kind}/${ref}`)
  const rivals = gitRecords(repo, ['for-each-ref', '--format=%00%(refname)%00', ...names]).filter((name) =>
    names.includes(name),
  )
  if (rivals.length > 1)
    throw new CraikError(
      'integrity',
      `The base "${ref}" is ambiguous: it names ${rivals.join(' and ')}.`,
      `craik verify --base ${rivals.at(-1)}`,
    )
  const paths = gitRecords(repo, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit, '--', LEDGER, BLOBS])
  return { commit, paths: new Set(paths.filter((path) => STORED_FILE.test(path))) }
}

export function isNew(base: Base | undefined, subject: string, id: string): boolean {
  return !base?.paths.has(receiptPath(subject, id))
}

export function survivalFaults(workspace: Workspace, { commit, paths }: Base): Fault[] {
  const gone = [...paths].filter((path) => !existsSync(`${workspace.repo.root}/${path}`))
  const purged = new Set(gone.length > 0 ? [...purgedBlobs(workspace)].map(blobPath) : [])
  const lost = gone.filter((path) => !purged.has(path))
  if (lost.length === 0) return []
  const replaced =
    lost.some((path) => path.startsWith(`${LEDGER}/${POLICY}/`)) &&
    isNew({ commit, paths }, POLICY, workspace.policies.ledger)
  const what = replaced
    ? 'The ledger was replaced or removed'
    : 'History was truncated, or this branch is behind its base'
  const message = `${what}: ${plural(lost.length, 'file')} of the base's store ${lost.length === 1 ? 'is' : 'are'} gone (${firstFew(lost, 2)}).`
  return [
    {
      code: replaced ? 'replaced-ledger' : 'truncated-history',
      path: lost[0],
      message,
      next: `git merge ${commit.slice(0, 12)}, or git restore what was removed`,
    },
  ]
}

/** No earlier quorum vouches for a root, so whoever runs the check must. */
export function rootFaults({ policies }: Workspace, base: Base | undefined, trusted: string[]): Fault[] {
  const isPinned = (id: string): boolean => trusted.some((typed) => matchesId(id, typed))
  const short = trusted.find((typed) => typed.replace(/^policy_/, '').length < LEAST_PINNED_DIGITS)
  if (short)
    throw new CraikError(
      'usage',
      `--trust takes a root's whole id, and "${short}" is too short to pin one.`,
      'craik policy show',
    )
  return policies.roots
    .filter(({ id }) => isNew(base, POLICY, id) && !isPinned(id))
    .map(({ id, approvals }) => ({
      code: 'untrusted-root',
      path: receiptPath(POLICY, id),
      message: `${id} is a new root: ${people(approvals).join(' and ')} signed it, and no earlier quorum did.`,
      next: `check its keys with their owners, then pin it with --trust ${hashOfId(id)}`,
    }))
}

export async function newDecisionFaults(workspace: Workspace, base: Base): Promise<Fault[]> {
  const { ledger, policies } = workspace
  const basePolicies = policies.versions.filter(({ id }) => !isNew(base, POLICY, id))
  const faults: Fault[] = []
  for (const subject of [POLICY, ...GROUPS.flatMap((group) => ledger.subjects(group))]) {
    for (const version of workspace.chain(subject).versions.filter(({ id }) => isNew(base, subject, id))) {
      const fault =
        rejectionFault(workspace, base, version) ??
        (subject === POLICY ? undefined : await quorumFault(workspace, base, basePolicies, version))
      if (!fault) continue
      const message = `${labelOf(subject)}: ${version.id} is new, but ${fault.reason}.`
      faults.push({
        code: fault.code,
        path: receiptPath(subject, version.id),
        message,
        next: fault.code === 'late-adoption' ? RESTORE_STORE : `craik approve ${version.proposal.id}`,
      })
    }
  }
  return faults
}

type Objection = { code: string; reason: string } | undefined

function rejectionFault(workspace: Workspace, base: Base, { proposal }: Version): Objection {
  const known = rejectionsOf(workspace, proposal).filter(({ review }) => !isNew(base, proposal.subject, review.id))
  return known.length > 0 && proposal.change !== 'recover'
    ? { code: 'rejected', reason: `${people(known).join(' and ')} had rejected it` }
    : undefined
}

async function quorumFault(
  workspace: Workspace,
  base: Base,
  basePolicies: Version[],
  { proposal, approvals }: Version,
): Promise<Objection> {
  const { policies, ledger } = workspace
  if (proposal.change === 'adopt' && basePolicies.length > 0)
    return { code: 'late-adoption', reason: 'only craik init adopts a skill, without a replay' }
  const isQuorum = (signed: Signed[]): boolean => withQuorum(signed, policies, proposal.change).length > 0
  const current = approvals.filter(({ review }) =>
    basePolicies.every(({ id }) => descends(policies, review.policy, id)),
  )
  if (!isQuorum(current))
    return { code: 'old-policy', reason: 'it was approved under an old policy, which the base has replaced' }
  if (kindOf(proposal.subject) !== 'skills') return undefined
  const record = ledger.record(proposal.subject)
  const accepting: Signed[] = []
  for (const signed of current) {
    // A version that is gone from a purged store cannot be compared, and is not live either.
    const { value: risks = [] } = await orWhyNot(() =>
      risksOf(workspace, proposal, byId(record.replays, signed.review.replay)),
    )
    const known = risks.filter(
      ({ kind }) => kind !== 'regressed-before' || regressedInBase(base, record, proposal.digest),
    )
    if (known.every(({ id }) => signed.review.risks.includes(id))) accepting.push(signed)
  }
  return isQuorum(accepting)
    ? undefined
    : { code: 'unaccepted-risk', reason: 'its approvers did not accept each of its risks' }
}

/** A replay that came later than the decision is no fault of its approvers'. */
function regressedInBase(base: Base, { subject, replays }: SubjectRecord, digest: string | null): boolean {
  return replays.some(
    ({ id, status, candidate }) => status === 'regressed' && candidate === digest && !isNew(base, subject, id),
  )
}
