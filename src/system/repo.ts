import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { CraikError, unlessMissing } from './errors.ts'

/** Where a checkout keeps things. All paths are absolute. */
export interface Repo {
  root: string
  /** `.craik`, committed. */
  store: string
  /** `.craik/local`, ignored by git. */
  local: string
}

export function repoAt(root: string): Repo {
  return { root, store: join(root, '.craik'), local: join(root, '.craik', 'local') }
}

export function findRepo(from: string = process.cwd()): Repo | undefined {
  for (let folder = realpathSync.native(from); ; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return repoAt(folder)
    if (folder === dirname(folder)) return undefined
  }
}

/** The repository that holds an absolute path, which need not exist. */
export function repoAround(path: string): Repo | undefined {
  if (existsSync(path)) return findRepo(path)
  return path === dirname(path) ? undefined : repoAround(dirname(path))
}

export function requireRepo(from?: string): Repo {
  const repo = findRepo(from)
  if (repo) return repo
  throw new CraikError(
    'not-initialised',
    'This folder is not in a git repository, where craik keeps its store.',
    'git init',
  )
}

/** Worktrees are short-lived, so what is observed in one is kept with the checkout that it was made from. */
export function mainCheckout(repo: Repo): Repo {
  const marker = join(repo.root, '.git')
  if (!statSync(marker).isFile()) return repo
  const gitDir = resolve(repo.root, readFileSync(marker, 'utf8').replace('gitdir:', '').trim())
  const common = unlessMissing(() => resolve(gitDir, readFileSync(join(gitDir, 'commondir'), 'utf8').trim()))
  return common && basename(common) === '.git' ? repoAt(dirname(common)) : repo
}

/** A folder under `.craik/local`, created on demand. It ignores itself, whatever branch is checked out. */
export function localFolder(repo: Repo, ...parts: string[]): string {
  const folder = join(repo.local, ...parts)
  mkdirSync(folder, { recursive: true })
  const ignore = join(repo.local, '.gitignore')
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n')
  return folder
}

/** The path from `root` with forward slashes, or `undefined` if it is outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const parts = relative(root, path).split(sep)
  return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : parts.join('/')
}

/** There only while a skill is being installed, or after that was cut short. */
export function journalPath(repo: Repo): string {
  return join(repo.local, 'journal.json')
}

/** What is at a path from the root, without following a link. */
export function statsAt({ root }: Repo, path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(`${root}/${path}`))
}
