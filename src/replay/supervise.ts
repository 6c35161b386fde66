import { spawnSync, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'
import spawn from 'cross-spawn'
import { formatBytes, LIMITS } from '../system/limits.ts'
import type { Exit, Launch } from './process.ts'

const WINDOWS = process.platform === 'win32'
// A child that left the process group can hold the pipes open for ever.
const PIPE_GRACE_MS = 2000

/** Runs a program within limits of time and output. Whatever it started ends with it. */
export function supervise({ command, args, cwd, env, input, timeoutSeconds, signal }: Launch): Promise<Exit> {
  return new Promise((resolve) => {
    const options = { cwd, env, shell: !args, detached: !WINDOWS, windowsHide: true }
    const child = spawn(command, args ?? [], options) as ChildProcessWithoutNullStreams
    const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] }
    let bytes = 0
    let fault: string | undefined
    let overran = false
    const closePipes = (): void => void [child.stdout.destroy(), child.stderr.destroy()]
    const stop = (why: string): void => {
      fault ??= why
      overran = !signal?.aborted
      killTree(child)
      closePipes()
    }
    const interrupt = (): void => stop('was interrupted')
    let timer = setTimeout(() => stop(`gave no answer in ${timeoutSeconds} s and was stopped`), timeoutSeconds * 1000)
    signal?.addEventListener('abort', interrupt)
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].on('data', (chunk: Buffer) => {
        bytes += chunk.length
        if (bytes <= LIMITS.runOutputBytes) output[stream].push(chunk)
        else stop(`wrote more than ${formatBytes(LIMITS.runOutputBytes)} and was stopped`)
      })
    }
    child.stdin.on('error', () => undefined).end(input)
    child.on('error', (error) => (fault ??= whyNotStarted(error)))
    child.on('exit', () => {
      if (!WINDOWS) killTree(child)
      clearTimeout(timer)
      timer = setTimeout(closePipes, PIPE_GRACE_MS).unref()
    })
    child.on('close', (code, killedBy) => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', interrupt)
      if (killedBy) fault ??= `was killed by ${killedBy}`
      const [stdout = '', stderr = ''] = [output.stdout, output.stderr].map((part) => Buffer.concat(part).toString())
      resolve({ code, stdout, stderr, fault, overran })
    })
  })
}

export function whyNotStarted({ code }: NodeJS.ErrnoException): string {
  return code === 'ENOENT' ? 'is not installed, or not on PATH' : `could not start (${code})`
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
    else process.kill(-pid, 'SIGKILL')
  } catch {
    // Nothing of it is left.
  }
}
