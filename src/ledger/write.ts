import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import pMap from 'p-map'
import { replaceFile, scratchPath, syncFolder } from '../system/durable.ts'
import type { Repo } from '../system/repo.ts'
import { blobPath, LEDGER, receiptPath } from './paths.ts'
import { isDecision, type Decision, type Receipt } from './receipts.ts'

/** Each document is durable before any that names it, so a crash never leaves a link to nothing. */
const WRITE_ORDER = [
  'evidence',
  'proposal',
  'replay',
  'signature',
  'review',
  'decision',
  'promotion',
  'rollback',
  'export',
]
const PARALLEL_WRITES = 32

type File = [path: string, data: string | Buffer]

export async function writeStaged(
  repo: Repo,
  blobs: Map<string, Buffer>,
  documents: (Receipt | Decision)[],
): Promise<void> {
  await writeAll(
    repo,
    repo.root,
    [...blobs].map(([hash, bytes]) => [blobPath(hash), bytes]),
  )
  if (documents.length === 0) return
  if (!existsSync(join(repo.root, LEDGER))) return writeFirst(repo, documents)
  for (const step of WRITE_ORDER) {
    const due = documents.filter((document) => (isDecision(document) ? 'decision' : document.action) === step)
    await writeAll(repo, repo.root, due.map(fileOf))
  }
}

/** A ledger appears whole or not at all: a part of one would have no policy to verify it by. */
async function writeFirst(repo: Repo, documents: (Receipt | Decision)[]): Promise<void> {
  const scratch = scratchPath(repo)
  await writeAll(repo, scratch, documents.map(fileOf))
  await rename(join(scratch, LEDGER), join(repo.root, LEDGER))
  await syncFolder(repo.store)
}

function fileOf({ id, ...document }: Receipt | Decision): File {
  return [receiptPath(document.subject, id), `${JSON.stringify(document, null, 2)}\n`]
}

/** Files are named by their content, so one that exists is already right, and writers need no lock. */
async function writeAll(repo: Repo, root: string, files: File[]): Promise<void> {
  const fresh = files.map(([path, data]): File => [join(root, path), data]).filter(([path]) => !existsSync(path))
  if (fresh.length === 0) return
  const temp = scratchPath(repo)
  const options = { concurrency: PARALLEL_WRITES }
  await pMap(fresh, ([path, data], index) => replaceFile(path, data, `${temp}-${index}`), options)
  const folders = new Set(fresh.flatMap(([path]) => [dirname(path), dirname(dirname(path))]))
  await pMap(folders, syncFolder, options)
}
