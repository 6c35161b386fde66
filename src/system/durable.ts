import { randomUUID } from 'node:crypto'
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { localFolder, type Repo } from './repo.ts'

/** A fresh path on the repository's own volume, where no agent looks for skills and git sees nothing. */
export function scratchPath(repo: Repo): string {
  return join(localFolder(repo, 'tmp'), randomUUID())
}

/** Makes a folder's entries survive a power cut. Windows cannot open a folder, and journals renames itself. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return
  const handle = await open(folder, 'r')
  await handle.sync().finally(() => handle.close())
}

/** Temp file, fsync, rename: a reader sees the old bytes or the new, never a part. */
export async function replaceFile(path: string, data: string | Uint8Array, temp: string, mode?: number): Promise<void> {
  try {
    await writeFile(temp, data, { flush: true, mode })
    await mkdir(dirname(path), { recursive: true })
    await rename(temp, path)
  } catch (error) {
    await rm(temp, { force: true })
    throw error
  }
}

export async function writeDurably(repo: Repo, path: string, data: string | Uint8Array): Promise<void> {
  await replaceFile(path, data, scratchPath(repo))
  await syncFolder(dirname(path))
}
