import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { SkillFile } from '../agents/skill-files.ts'
import { pathWithin } from '../system/repo.ts'

/** A fresh folder outside the repository, where an agent would find the live skill by looking upwards. */
export async function inFreshFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'work-')))
  try {
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** What an agent may see of a skill: all but its fixtures. */
export function withoutFixtures(files: SkillFile[]): SkillFile[] {
  return files.filter(({ path }) => !/^evals(\/|$)/i.test(path))
}

/** Links come last, so that nothing is written through one. */
export function writeFiles(folder: string, files: SkillFile[]): void {
  const parents = new Set([folder, ...files.map(({ path }) => dirname(join(folder, path)))])
  for (const parent of parents) mkdirSync(parent, { recursive: true })
  for (const file of files) {
    if ('bytes' in file) writeFileSync(join(folder, file.path), file.bytes, { mode: file.exec ? 0o755 : 0o644 })
  }
  for (const file of files) {
    const path = join(folder, file.path)
    if ('link' in file && pathWithin(folder, join(dirname(path), file.link)) !== undefined) symlinkSync(file.link, path)
  }
}
