import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { CRAIK, type Bench } from './harness.ts'

const MEASURED = [
  `--require=${fileURLToPath(new URL('peak-memory.cjs', import.meta.url))}`,
  '--import=data:text/javascript,process.stdin.on("end", process.exit).resume()',
]

/** Runs `craik serve` for as long as the work takes, and gives its peak memory in MB. */
export async function serving(
  bench: Bench,
  roots: string[],
  work: (port: number, token: string) => Promise<void>,
): Promise<number> {
  const craik = (...args: string[]): string => bench.run({ argv: [...CRAIK, ...args, '--json'], cwd: roots[0] })
  craik('login', '--key', bench.key)
  const { token } = JSON.parse(craik('tokens', 'create', '--scope', 'write'))
  const memory = join(bench.scratch, 'server-memory')
  writeFileSync(memory, '')
  const child = spawn(CRAIK[0]!, [...MEASURED, CRAIK[1]!, 'serve', ...roots, '--port', '0', '--json'], {
    env: { ...bench.env, PEAK_MEMORY_FILE: memory },
  })
  try {
    await work(JSON.parse(String(await once(child.stdout, 'data'))).port, token)
  } finally {
    child.stdin.end()
    await once(child, 'exit')
  }
  return Number(readFileSync(memory, 'utf8')) / 1024
}
