// Every blob hashes to its name, and every blob that a receipt needs is there or was purged.
import { blobsNamedBy, liveBlobs, purgedBlobs } from '../../governance/blob-uses.ts'
import type { Workspace } from '../../governance/workspace.ts'
import { entriesOf } from '../../ledger/files.ts'
import { blobsOf } from '../../ledger/manifest.ts'
import { blobPath, BLOBS, receiptPath } from '../../ledger/paths.ts'
import type { Proposal, Receipt } from '../../ledger/receipts.ts'
import { storeFault, type Fault } from '../../ledger/record.ts'
import { kindOf } from '../../ledger/subjects.ts'
import { storedManifest, storedSnapshot } from '../../skills/folders/snapshot.ts'
import { CraikError, unlessRefused } from '../../system/errors.ts'

export function blobFaults(workspace: Workspace, receipts: Receipt[]): Fault[] {
  const { repo } = workspace
  const stored = entriesOf(repo, BLOBS).flatMap(({ name }) =>
    entriesOf(repo, `${BLOBS}/${name}`).map((file) => `${BLOBS}/${name}/${file.name}`),
  )
  const present = new Set(stored.map(hashIn))
  const faults: Fault[] = []
  const absent = new Map<string, string>()
  const sound = new Set<string>()
  for (const receipt of receipts) {
    const version =
      receipt.action === 'proposal' && kindOf(receipt.subject) === 'skills' && present.has(receipt.content ?? '')
        ? checkedVersion(workspace, receipt, present)
        : undefined
    if (version && 'code' in version) faults.push(version)
    else if (version) sound.add(version.content)
    const needed = version && 'needs' in version ? version.needs : blobsNamedBy(workspace, receipt)
    for (const hash of needed) if (!present.has(hash)) absent.set(hash, receipt.id)
  }
  const edited = stored.filter(
    (path) => path !== blobPath(hashIn(path)) || !(sound.has(hashIn(path)) || isIntact(workspace, hashIn(path))),
  )
  const purged = absent.size > 0 ? purgedBlobs(workspace) : new Set()
  const live = purged.size > 0 ? liveBlobs(workspace) : new Set()
  return [
    ...edited.map((path) =>
      storeFault('edited-blob', path, `${path} was edited or swapped: the blob does not hash to its name.`),
    ),
    ...[...absent]
      .filter(([hash]) => !purged.has(hash) || live.has(hash))
      .map(([hash, id]) =>
        storeFault('missing-blob', blobPath(hash), `The blob ${blobPath(hash)} is missing, and ${id} needs it.`),
      ),
    ...faults,
  ]
}

function hashIn(path: string): string {
  return path.slice(-69, -5)
}

function isIntact({ ledger }: Workspace, hash: string): boolean {
  return unlessRefused(() => ledger.blob(hash)) !== undefined
}

/** Loads a skill's list of files once, which also shows that its blob is intact. */
function checkedVersion(
  { ledger }: Workspace,
  proposal: Proposal,
  present: Set<string>,
): Fault | { content: string; needs: string[] } {
  try {
    const manifest = storedManifest(ledger, proposal)!
    const files = blobsOf(manifest)
    if (manifest.files.some((entry) => 'raw' in entry) && files.every((hash) => present.has(hash)))
      storedSnapshot(ledger, proposal)
    return { content: proposal.content!, needs: [proposal.text, ...files] }
  } catch (error) {
    if (!(error instanceof CraikError)) throw error
    return storeFault('bad-manifest', receiptPath(proposal.subject, proposal.id), error.message)
  }
}
