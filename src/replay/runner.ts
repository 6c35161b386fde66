import { readFileSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { hashOf, sha256 } from '../system/hash.ts'
import type { Repo } from '../system/repo.ts'
import { runProcess } from './process.ts'

const WORD = /(?<![^\s=(|&;<])(?<!>\s?)(?:"([^"]+)"|'([^']+)'|([^\s"'=()|&;<>]+))(?![^\s)|&;<>])/g

/** Runs happen in a fresh folder, so each word that names a file of the repository becomes its full path. */
export function anchorCommand(repo: Repo, line: string): { command: string; identity: string } {
  const scripts: string[] = []
  const command = line.replaceAll(WORD, (word, ...groups: (string | undefined)[]) => {
    const name = groups[0] ?? groups[1] ?? groups[2] ?? ''
    const path = resolve(repo.root, name)
    if (!/[./\\]/.test(name) || path === name || !statSync(path, { throwIfNoEntry: false })?.isFile()) return word
    scripts.push(sha256(readFileSync(path)))
    return process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", String.raw`'\''`)}'`
  })
  return { command, identity: hashOf([line, scripts]) }
}

export async function runCommand(
  repo: Repo,
  line: string,
  cwd: string,
  input: string,
  skillFolder: string,
  timeoutSeconds = 600,
): Promise<string> {
  const env = { ...process.env, CRAIK_SKILL_DIR: skillFolder }
  const exit = await runProcess({ command: anchorCommand(repo, line).command, cwd, env, input, timeoutSeconds })
  if (exit.fault ?? exit.code !== 0)
    throw new Error(`The runner ${exit.fault ?? `exited with ${exit.code}: ${exit.stderr.slice(-300)}`}`)
  return exit.stdout
}
