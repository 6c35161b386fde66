import { AsyncLocalStorage } from 'node:async_hooks'
import { join } from 'node:path'
import { CraikError } from './errors.ts'
import { localFolder, type Repo } from './repo.ts'

const STALE_AFTER_MS = 5000
const RETRIES = { retries: 2000, minTimeout: 5, maxTimeout: 60, factor: 1.3, randomize: true }

const held = new AsyncLocalStorage<readonly string[]>()

/** Runs `work` alone among all processes that ask for the same lock. A holder may ask again. */
export async function withLock<T>(repo: Repo, name: string, work: () => Promise<T>): Promise<T> {
  const path = join(localFolder(repo, 'locks'), name)
  const mine = held.getStore() ?? []
  if (mine.includes(path)) return work()

  const { lock } = await import('proper-lockfile')
  const release = await lock(path, { realpath: false, stale: STALE_AFTER_MS, retries: RETRIES }).catch((error) => {
    if (error.code !== 'ELOCKED') throw error
    throw new CraikError('environment', 'Another craik process is still writing here.', 'run the command again')
  })
  try {
    return await held.run([...mine, path], work)
  } finally {
    await release()
  }
}
