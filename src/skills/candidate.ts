// The bytes that a proposal would install: the live folder, or a draft from somewhere else.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { join, posix, resolve } from 'node:path'
import { isEntryFile, type SkillFile } from '../agents/skill-files.ts'
import { findProposal, skillNameFrom, storedSkill } from '../governance/find.ts'
import type { Workspace } from '../governance/workspace.ts'
import { isLitter, isSafePath } from '../ledger/manifest.ts'
import type { Proposal } from '../ledger/receipts.ts'
import { nameOf, skillSubject } from '../ledger/subjects.ts'
import { CraikError } from '../system/errors.ts'
import { LIMITS, readWithin } from '../system/limits.ts'
import { pathWithin } from '../system/repo.ts'
import { folderOf } from './catalogue.ts'
import { captureFolder, rootsOf } from './folders/discover.ts'
import { ignoredAmong, type Listed } from './folders/listing.ts'
import { noSuchSkill } from './names.ts'
import {
  presentFiles,
  readFiles,
  requireWithinLimits,
  snapshotOf,
  storedManifest,
  storedSnapshot,
  type Snapshot,
} from './folders/snapshot.ts'
import { surveyEverywhere } from './folders/survey.ts'

/** New text for some files of the approved version, by path within the skill. Null removes one. */
export type Edits = Record<string, string | Buffer | null>

export interface Candidate {
  subject: string
  snapshot: Snapshot
  /** It is what the work tree holds. */
  live: boolean
  /** The proposal that it was taken from. */
  origin?: Proposal
}

/** `from` is a folder, a file to stand as SKILL.md, a proposal's id, or edits. Without it, the live folder. */
export async function candidateFor(workspace: Workspace, typed: string, from?: string | Edits): Promise<Candidate> {
  const { subject, folder } = await locate(workspace, typed, from !== undefined)
  const live = (): Candidate => ({ subject, snapshot: captureFolder(workspace.repo, folder), live: true })
  if (from === undefined) return live()
  if (typeof from !== 'string') return drafted(workspace, subject, folder, edited(workspace, subject, from))
  if (!existsSync(from)) return reused(workspace, subject, from)
  const source = realpathSync.native(from)
  if (source === resolve(workspace.repo.root, folder)) return live()
  if (!statSync(source).isDirectory()) {
    return drafted(
      workspace,
      subject,
      folder,
      edited(workspace, subject, { 'SKILL.md': readWithin(source, LIMITS.skillFileBytes, from) }),
    )
  }
  const listed = walk(source, folder)
  const ignored = ignoredAmong(
    workspace.repo,
    listed.map(({ path }) => `${folder}/${path}`),
  )
  const present = presentFiles(
    source,
    listed.filter(({ path }) => !ignored.has(`${folder}/${path}`)),
  )
  return drafted(workspace, subject, folder, readFiles(workspace.repo, source, folder, present))
}

async function locate(
  workspace: Workspace,
  typed: string,
  mayBeNew: boolean,
): Promise<{ subject: string; folder: string }> {
  const { repo } = workspace
  const stored = storedSkill(workspace, typed)
  const [approved] = stored
    ? workspace.chain(stored).heads.flatMap(({ proposal }) => folderOf(workspace, proposal) ?? [])
    : []
  if (stored && approved && existsSync(join(repo.root, approved, 'SKILL.md')))
    return { subject: stored, folder: approved }

  const { skills } = await surveyEverywhere(workspace)
  const name = skillNameFrom(typed)
  const path = existsSync(typed) ? pathWithin(repo.root, realpathSync.native(typed)) : undefined
  const named = skills.find(
    (each) =>
      each.folder &&
      (stored ? each.subject === stored : [each.name, `skill_${each.name}`].includes(name) || each.folder === path),
  )
  if (named?.folder) return { subject: named.subject, folder: named.folder }
  if (stored && approved) return { subject: stored, folder: approved }
  if (!mayBeNew || /[\\/]/.test(typed) || !isSafePath(name)) throw await noSuchSkill(workspace, typed)
  // A name is stored as it is, and in lower case no scan would know a token again.
  if ((await import('../redaction/secrets.ts')).findSecrets(typed).length > 0) {
    throw new CraikError(
      'secret-found',
      'The name of the new skill is a secret. Nothing was stored.',
      'choose another name',
    )
  }
  const subject = stored ?? skillSubject(name.replace(/^skill_(?=.)/, ''))
  const roots = rootsOf(workspace.policy)
  const holding = (root: string): number => skills.filter(({ folder }) => folder?.startsWith(`${root}/`)).length
  return {
    subject,
    folder: posix.join(roots.toSorted((a, b) => holding(b) - holding(a))[0] ?? 'skills', nameOf(subject)),
  }
}

function edited(workspace: Workspace, subject: string, edits: Edits): SkillFile[] {
  const [head] = workspace.chain(subject).heads
  const files = new Map(
    (head && storedSnapshot(workspace.ledger, head.proposal))?.files.map((file) => [file.path, file]),
  )
  for (const [named, text] of Object.entries(edits)) {
    const path = isEntryFile(named) ? ([...files.keys()].find(isEntryFile) ?? named) : named
    const old = files.get(path)
    if (text === null) files.delete(path)
    else files.set(path, { path, bytes: Buffer.from(text), exec: old !== undefined && 'exec' in old && old.exec })
  }
  return [...files.values()]
}

function drafted(workspace: Workspace, subject: string, folder: string, all: SkillFile[]): Candidate {
  // What was approved is governed already, so an edit of it need not wait for git.
  const [head] = workspace.chain(subject).heads
  const approved = head && storedManifest(workspace.ledger, head.proposal)
  const known = new Set(approved?.files.map(({ path }) => `${approved.folder}/${path}`))
  const added = all.map(({ path }) => `${folder}/${path}`).filter((path) => !known.has(path))
  const ignored = added.length > 0 ? ignoredAmong(workspace.repo, added) : new Set()
  const files = all.filter(({ path }) => !ignored.has(`${folder}/${path}`))
  requireWithinLimits(
    folder,
    files.map((file) => ({ path: file.path, size: 'bytes' in file ? file.bytes.length : 0 })),
  )
  const snapshot = snapshotOf(folder, files)
  if (snapshot.digest !== null) return { subject, snapshot, live: false }
  const why = ignored.size > 0 ? `git ignores ${folder}` : 'The draft has no SKILL.md'
  throw new CraikError(
    'bad-input',
    `${why}, so there is no skill to propose.`,
    'name a folder that holds a SKILL.md, or that file',
  )
}

function reused(workspace: Workspace, subject: string, from: string): Candidate {
  const origin = /^skill_proposal_/i.test(from) ? findProposal(workspace, from) : undefined
  if (origin?.subject !== subject) {
    throw new CraikError(
      'not-found',
      `There is no folder, file or proposal of this skill at ${from}.`,
      'craik skills propose --help',
    )
  }
  return candidateOf(workspace, origin)
}

/** The same bytes as an earlier proposal's, to be proposed again with more said for them. */
export function candidateOf({ ledger }: Workspace, origin: Proposal): Candidate {
  const { subject } = origin
  return { subject, snapshot: storedSnapshot(ledger, origin) ?? snapshotOf(subject, []), live: false, origin }
}

/** Stops at the limit, so that naming a huge folder by mistake is refused at once. */
function walk(source: string, folder: string): Listed[] {
  const files: (Listed & { size: number })[] = []
  const folders = ['']
  for (const parent of folders) {
    for (const entry of readdirSync(join(source, parent), { withFileTypes: true })) {
      const path = posix.join(parent, entry.name)
      if (entry.name === '.git' || isLitter(path)) continue
      if (entry.isDirectory() && path.split('/').length <= LIMITS.pathDepth) folders.push(path)
      else files.push({ path: entry.isDirectory() ? `${path}/` : path, size: 0 })
    }
    if (files.length > LIMITS.skillFiles) requireWithinLimits(folder, files)
  }
  const deep = files.find(({ path }) => path.endsWith('/'))
  if (!deep) return files
  throw new CraikError(
    'too-large',
    `${deep.path} is nested deeper than the limit of ${LIMITS.pathDepth}.`,
    'flatten it, then run the command again',
  )
}
