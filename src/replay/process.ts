import { spawnSync, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process'
import spawn from 'cross-spawn'
import { formatBytes, LIMITS } from '../system/limits.ts'

export interface Launch {
  /** With no `args`, a line for the system's shell. */
  command: string
  args?: string[]
  cwd: string
  env: NodeJS.ProcessEnv
  input: string
  timeoutSeconds: number
  signal?: AbortSignal
}

export interface Exit {
  code: number | null
  stdout: string
  stderr: string
  /** Why it gave no answer of its own, as the end of a sentence. */
  fault?: string
  /** It was stopped for its time or its output. */
  overran: boolean
}

const WINDOWS = process.platform === 'win32'
// A child that left the process group can hold the pipes open for ever.
const PIPE_GRACE_MS = 2000

/** Runs a program within limits of time and output. Whatever it started ends with it. */
export function runProcess({ command, args, cwd, env, input, timeoutSeconds, signal }: Launch): Promise<Exit> {
  signal?.throwIfAborted()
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
    child.on('error', (error: NodeJS.ErrnoException) => {
      fault ??= error.code === 'ENOENT' ? 'is not installed, or not on PATH' : `could not start (${error.code})`
    })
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

/** The end of what a failed program said. A stack trace buries its message, so a line that names an error wins. */
export function lastWords({ stdout, stderr }: Exit): string {
  const lines = (stderr.trim() || stdout.trim()).slice(-4000).split('\n')
  return (lines.findLast((line) => /^\w*error\b/i.test(line)) ?? lines.at(-1) ?? '').trim()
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
