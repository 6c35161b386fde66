import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Low, type Adapter } from 'lowdb'
import { writeDurably } from './durable.ts'
import { sha256 } from './hash.ts'
import { withLock } from './lock.ts'
import { INDEXES, localFile, type Repo } from './repo.ts'

const CHECKSUM_LENGTH = 64

/** lowdb's stock adapter neither syncs nor notices damage. Here a damaged file reads as an empty one. */
class ChecksummedFile<T> implements Adapter<T> {
  readonly #repo: Repo
  readonly #name: string

  constructor(repo: Repo, name: string) {
    this.#repo = repo
    this.#name = name
  }

  async read(): Promise<T | null> {
    try {
      const bytes = readFileSync(join(this.#repo.local, INDEXES, this.#name))
      const body = bytes.subarray(CHECKSUM_LENGTH + 1)
      return bytes.toString('latin1', 0, CHECKSUM_LENGTH) === sha256(body) ? (JSON.parse(body.toString()) as T) : null
    } catch {
      return null
    }
  }

  async write(data: T): Promise<void> {
    const body = JSON.stringify(data)
    await writeDurably(this.#repo, localFile(this.#repo, INDEXES, this.#name), `${sha256(body)}\n${body}`)
  }
}

/** An index, total or cursor that can be rebuilt. Change its `name` when its shape changes. */
export async function openIndex<T>(repo: Repo, name: string, empty: T): Promise<Low<T>> {
  const index = new Low(new ChecksummedFile<T>(repo, name), empty)
  await index.read()
  return index
}

/** Any whole copy of a cache is right, so it needs no lock, and a read-only or full disk only costs time. */
export async function saveCache<T>(cache: Low<T>): Promise<void> {
  await cache.write().catch(() => undefined)
}

/** Read, change and write under a lock, for an index whose writers must not overwrite each other. */
export async function updateIndex<T, R>(
  repo: Repo,
  name: string,
  empty: T,
  change: (data: T) => R | Promise<R>,
): Promise<R> {
  return withLock(repo, name, async () => {
    const index = await openIndex(repo, name, empty)
    const result = await change(index.data)
    await index.write()
    return result
  })
}
