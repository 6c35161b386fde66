// A lock is held for as long as its process lives. A lease would pass to a rival while its holder was paused or busy,
// and would keep everyone waiting after a crash.
import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { readdirSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { CraikError, unlessMissing } from './errors.ts'
import { sha256 } from './hash.ts'
import { localFolder, type Repo } from './repo.ts'

const PATIENCE_MS = 60_000
const LONGEST_PAUSE_MS = 50
/** For a claim whose process cannot be asked after, or whose id another process has since been given. */
const ABANDONED_AFTER_MS = 10 * 60_000

const held = new AsyncLocalStorage<readonly string[]>()

/** Runs `work` alone among all processes that ask for the same lock. A holder may ask again. */
export async function withLock<T>(repo: Repo, name: string, work: () => Promise<T>): Promise<T> {
  const folder = localFolder(repo, 'locks', name)
  const mine = held.getStore() ?? []
  if (mine.includes(folder)) return work()
  const claim = await acquire(folder)
  try {
    return await held.run([...mine, folder], work)
  } finally {
    rmSync(claim, { force: true })
  }
}

/** Each writes its claim and then looks for others, so of two rivals at least one sees the other and steps back. */
async function acquire(folder: string): Promise<string> {
  const here = processSpace()
  const own = join(folder, `${here}.${process.pid}.${randomUUID()}`)
  for (const started = Date.now(); ; await setTimeout(Math.random() * LONGEST_PAUSE_MS)) {
    writeFileSync(own, '')
    const rival = readdirSync(folder).find((name) => join(folder, name) !== own && stands(folder, name, here))
    if (!rival) return own
    rmSync(own)
    if (Date.now() - started < PATIENCE_MS) continue
    const next = `run the command again or, if no craik is running, delete .craik/local/locks`
    throw new CraikError('environment', `Another craik process (${rival.split('.')[1]}) is still writing here.`, next)
  }
}

/** Clears away a claim that does not stand. No name is used twice, so that cannot remove a newer one. */
function stands(folder: string, name: string, here: string): boolean {
  const [space, pid] = name.split('.')
  const made = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
  const isClaim = /^\w+\.\d+\./.test(name)
  if (isClaim && Date.now() - made < ABANDONED_AFTER_MS && (space !== here || isRunning(Number(pid)))) return true
  if (made > 0) rmSync(join(folder, name), { recursive: true, force: true })
  return false
}

/** A process id means nothing on another host, or in a container or an agent's sandbox. */
function processSpace(): string {
  return sha256(hostname() + (unlessMissing(() => readlinkSync('/proc/self/ns/pid')) ?? '')).slice(0, 12)
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
