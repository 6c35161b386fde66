import { randomUUID } from 'node:crypto'
import { closeSync, fsync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import pMap from 'p-map'
import { sweepLocal, type Repo } from './repo.ts'
import { DAY_MS } from './time.ts'

const AT_ONCE = { concurrency: 32 }

/** A fresh path on the repository's own volume, where no agent looks for skills and git sees nothing. */
export function scratchPath(repo: Repo): string {
  // What a killed process left. No live one keeps a file there for so long.
  sweepLocal(repo, 'tmp', DAY_MS)
  return join(repo.local, 'tmp', randomUUID())
}

/** Makes folders' entries survive a power cut. Windows cannot open a folder, and journals renames itself. */
export async function syncFolders(folders: Iterable<string>): Promise<void> {
  if (process.platform !== 'win32') await pMap(folders, sync, AT_ONCE)
}

/** Only this waits for the disk, so only this leaves the main thread: the other calls cost more to hand over than to make. */
async function sync(path: string): Promise<void> {
  // Windows flushes only what is open for writing.
  const file = openSync(path, process.platform === 'win32' ? 'r+' : 'r')
  await promisify(fsync)(file).finally(() => closeSync(file))
}

export type NewFile = [path: string, data: string | Uint8Array]

/**
 * Temp file, fsync, rename: a reader sees the old bytes or the new, never a part. Each step is done for all the files
 * before the next, which lets the disk take them together. The temp files' names start with `temp`.
 */
export async function replaceFiles(files: NewFile[], temp: string, mode?: number): Promise<void> {
  const temps = files.map((_, index) => `${temp}-${index}`)
  try {
    for (const [index, [, data]] of files.entries()) writeFileSync(temps[index]!, data, { mode })
    await pMap(temps, sync, AT_ONCE)
    for (const folder of new Set(files.map(([path]) => dirname(path)))) mkdirSync(folder, { recursive: true })
    for (const [index, [path]] of files.entries()) renameSync(temps[index]!, path)
  } catch (error) {
    for (const path of temps) rmSync(path, { force: true })
    throw error
  }
}

export async function writeDurably(repo: Repo, path: string, data: string | Uint8Array): Promise<void> {
  await replaceFiles([[path, data]], scratchPath(repo))
  await syncFolders([dirname(path)])
}
