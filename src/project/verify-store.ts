// Checks the committed store by itself: every hash, signature, chain and gate.
import { blobsNamedBy, liveBlobs, purgedBlobs } from '../governance/blob-uses.ts'
import { refusalOf } from '../governance/proposals.ts'
import type { Workspace } from '../governance/workspace.ts'
import { entriesOf } from '../ledger/files.ts'
import { blobPath, BLOBS, LEDGER, receiptPath } from '../ledger/paths.ts'
import type { Proposal, Receipt } from '../ledger/receipts.ts'
import { byId, RESTORE_STORE, type Fault } from '../ledger/record.ts'
import { GROUPS, kindOf, labelOf, POLICY, SUBJECT_PATTERN, type Group } from '../ledger/subjects.ts'
import { storedManifest, storedSnapshot } from '../skills/snapshot.ts'
import { CraikError } from '../system/errors.ts'
import { forkFault } from '../trust/chain.ts'
import { verifySignatureReceipt } from '../trust/sources.ts'

export interface StoreReport {
  faults: Fault[]
  receipts: number
  signatures: number
}

export function verifyStore(workspace: Workspace): StoreReport {
  const { ledger } = workspace
  const subjects = ledger.subjects()
  const records = subjects.map((subject) => ledger.record(subject))
  const receipts = records.flatMap((record) => record.receipts)
  const chainFaults = subjects.flatMap((subject) => {
    const chain = workspace.chain(subject)
    const own = subject === POLICY ? [] : ledger.record(subject).faults
    // Purges only add up, so two clones that purged the same blobs have nothing to choose between.
    const next = subject === POLICY ? 'craik policy apply' : 'craik review'
    return [...own, ...chain.faults, ...(kindOf(subject) === 'purges' ? [] : forkFault(subject, chain, next))]
  })
  return {
    faults: [
      ...chainFaults,
      ...strays(workspace),
      ...receipts.flatMap((receipt) => receiptFault(workspace, receipt) ?? []),
      ...blobFaults(workspace, receipts),
    ],
    receipts: receipts.length + records.reduce((sum, { decisions }) => sum + decisions.length, 0),
    signatures: receipts.filter(({ action }) => action === 'signature').length,
  }
}

function storeFault(code: string, path: string, message: string): Fault {
  return { code, path, message, next: RESTORE_STORE }
}

function strays({ repo }: Workspace): Fault[] {
  const inside = (folder: string): { name: string; folder: boolean }[] => {
    return entriesOf(repo, `${LEDGER}/${folder}`).map((entry) => ({
      name: folder + entry.name,
      folder: entry.isDirectory(),
    }))
  }
  const entries = inside('').flatMap((entry) =>
    entry.folder && GROUPS.includes(entry.name as Group) ? inside(`${entry.name}/`) : entry,
  )
  return entries
    .filter(({ name, folder }) => !folder || !SUBJECT_PATTERN.test(name))
    .map(({ name }) => storeFault('stray-file', `${LEDGER}/${name}`, `${LEDGER}/${name} is no part of a ledger.`))
}

function receiptFault(workspace: Workspace, receipt: Receipt): Fault | undefined {
  const { id, subject } = receipt
  const record = workspace.ledger.record(subject)
  const fault = (code: string, what: string): Fault =>
    storeFault(code, receiptPath(subject, id), `${labelOf(subject)}: ${id} ${what}.`)
  if (receipt.action === 'signature') {
    const { verification } = verifySignatureReceipt(receipt)
    return verification.ok ? undefined : fault('bad-signature', `is invalid: ${verification.reason}`)
  }
  const refusal = receipt.action === 'review' ? refusalOf(workspace, receipt) : undefined
  if (refusal) return fault('bad-approval', `does not count: ${refusal}`)
  // A step that outlives what it names shows where a chain was cut.
  const lost = [
    'proposal' in receipt && !byId(record.proposals, receipt.proposal) && receipt.proposal,
    'failedGates' in receipt && !byId(record.decisions, receipt.decision) && receipt.decision,
    receipt.action === 'proposal' && receipt.parents.find((parent) => !byId(record.decisions, parent)),
  ].find(Boolean)
  return lost
    ? fault('missing-receipt', `names ${lost}, which is missing: the chain was truncated or edited`)
    : undefined
}

function blobFaults(workspace: Workspace, receipts: Receipt[]): Fault[] {
  const { repo, ledger } = workspace
  const stored = entriesOf(repo, BLOBS).flatMap(({ name }) =>
    entriesOf(repo, `${BLOBS}/${name}`).map((file) => `${BLOBS}/${name}/${file.name}`),
  )
  const hashOf = (path: string): string => path.slice(-69, -5)
  const edited = stored.filter((path) => path !== blobPath(hashOf(path)) || !isIntact(workspace, hashOf(path)))
  const present = new Set(stored.map(hashOf))
  const absent = new Map(
    receipts.flatMap((receipt) =>
      blobsNamedBy(workspace, receipt)
        .filter((hash) => !present.has(hash))
        .map((hash) => [hash, receipt]),
    ),
  )
  const purged = absent.size > 0 ? purgedBlobs(workspace) : new Set()
  const live = purged.size > 0 ? liveBlobs(workspace) : new Set()
  const skills = receipts.filter(
    (each): each is Proposal => each.action === 'proposal' && kindOf(each.subject) === 'skills',
  )
  return [
    ...edited.map((path) =>
      storeFault('edited-blob', path, `${path} was edited or swapped: the blob does not hash to its name.`),
    ),
    ...[...absent]
      .filter(([hash]) => !purged.has(hash) || live.has(hash))
      .map(([hash, { id }]) =>
        storeFault('missing-blob', blobPath(hash), `The blob ${blobPath(hash)} is missing, and ${id} needs it.`),
      ),
    ...skills
      .filter(({ content }) => content && ledger.hasBlob(content))
      .flatMap((proposal) => manifestFault(workspace, proposal, present) ?? []),
  ]
}

function isIntact({ ledger }: Workspace, hash: string): boolean {
  try {
    return ledger.blob(hash) !== undefined
  } catch (error) {
    if (error instanceof CraikError) return false
    throw error
  }
}

function manifestFault(workspace: Workspace, proposal: Proposal, present: Set<string>): Fault | undefined {
  const { ledger } = workspace
  try {
    const raws = storedManifest(ledger, proposal)?.files.flatMap((entry) => ('raw' in entry && entry.raw) || []) ?? []
    if (raws.length > 0 && blobsNamedBy(workspace, proposal).every((hash) => present.has(hash)))
      storedSnapshot(ledger, proposal)
    return undefined
  } catch (error) {
    if (!(error instanceof CraikError)) throw error
    return storeFault('bad-manifest', receiptPath(proposal.subject, proposal.id), error.message)
  }
}
