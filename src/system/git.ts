import { spawnSync } from 'node:child_process'
import { CraikError } from './errors.ts'
import type { Repo } from './repo.ts'

/** Runs git with no shell. Gives its output, or `undefined` if git answered with a failure. */
export function tryGit(repo: Repo, args: string[], input?: string): Buffer | undefined {
  const { status, stdout } = spawnGit(repo, args, input)
  return status === 0 ? stdout : undefined
}

export function git(repo: Repo, args: string[]): Buffer {
  const { status, stdout, stderr } = spawnGit(repo, args)
  if (status === 0) return stdout
  throw new CraikError('environment', `git ${args[0]} failed: ${stderr.toString().trim()}`, 'git status')
}

/** The records of a command that was given `-z`. */
export function gitRecords(repo: Repo, args: string[]): string[] {
  return git(repo, args).toString().split('\0').filter(Boolean)
}

function spawnGit(
  repo: Repo,
  args: string[],
  input?: string,
): { status: number | null; stdout: Buffer; stderr: Buffer } {
  // Without optional locks a read never rewrites the index, so a dry run changes no byte.
  const result = spawnSync('git', ['--no-optional-locks', ...args], { cwd: repo.root, input, maxBuffer: Infinity })
  if (result.error) throw new CraikError('environment', `git could not be run: ${result.error.message}`, 'install git')
  return result
}
