// What git sees below some folders: tracked files, and untracked ones that it does not ignore.
import { gitRecords, tryGit } from '../system/git.ts'
import type { Repo } from '../system/repo.ts'

export interface Listed {
  /** From the top of the repository. Another repository's ends in a slash. */
  path: string
  /** As git's index has it. Absent if untracked. */
  mode?: string
}

const SUBMODULE = '160000'

/** Letter case is ignored, because `.Claude/skills` is `.claude/skills` on a teammate's machine. */
export function listFiles(repo: Repo, folders: string[]): Listed[] {
  if (folders.length === 0) return []
  const records = gitRecords(repo, [
    'ls-files',
    '-z',
    '-t',
    '-s',
    '-c',
    '-o',
    '--exclude-standard',
    '--',
    ...pathspecs(folders),
  ])
  const listed = records.map((record): Listed => {
    if (record.startsWith('?')) return { path: record.slice(2) }
    const [path, mode] = [record.slice(record.indexOf('\t') + 1), record.slice(2, 8)]
    return { path: mode === SUBMODULE ? `${path}/` : path, mode }
  })
  // A file in conflict is listed once for each side.
  return listed.filter(({ path }, index) => path !== listed[index - 1]?.path)
}

export function listIgnored(repo: Repo, folders: string[]): string[] {
  return gitRecords(repo, [
    'ls-files',
    '-z',
    '-o',
    '-i',
    '--directory',
    '--exclude-standard',
    '--',
    ...pathspecs(folders),
  ])
}

/** Which of these paths git would ignore if they were there. */
export function ignoredAmong(repo: Repo, paths: string[]): Set<string> {
  const output = tryGit(repo, ['check-ignore', '-z', '--stdin'], paths.join('\0'))
  return new Set(output?.toString().split('\0'))
}

function pathspecs(folders: string[]): string[] {
  return folders.map((folder) => `:(literal,icase)${folder}`)
}

const switches = new Map<string, boolean>()

/** Whether git trusts this file system with run bits, or with links. Asked only where disk and index disagree. */
export function gitTrusts(repo: Repo, setting: 'fileMode' | 'symlinks'): boolean {
  const key = `${setting} ${repo.root}`
  const trusted =
    switches.get(key) ??
    tryGit(repo, ['config', '--type=bool', `core.${setting}`])
      ?.toString()
      .trim() !== 'false'
  switches.set(key, trusted)
  return trusted
}
