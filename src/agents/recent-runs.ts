import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { unlessMissing } from '../system/errors.ts'
import type { Repo } from '../system/repo.ts'
import { ranIn } from './find-transcripts.ts'
import { openTranscript, TRANSCRIPT_FORMATS } from './transcripts.ts'

/** Each is opened to see where it ran, and a user may have thousands. */
const MOST_LOOKED_AT = 20

/** Whether one of the agent's latest runs began in this checkout after that time. */
export function ranSince(repo: Repo, agent: string, timeMs: number): boolean {
  const format = TRANSCRIPT_FORMATS.find((each) => each.agent === agent)
  let left = MOST_LOOKED_AT
  for (const path of newestFirst(format?.places([repo.root]) ?? [], timeMs)) {
    const cwd = unlessMissing(() => openTranscript(path))?.cwd
    if (cwd && ranIn(repo, cwd)) return true
    if (--left === 0) break
  }
  return false
}

/** Transcripts begun after a time. Folders of dates are entered, latest first, and those of subagents are not. */
function* newestFirst(folders: string[], timeMs: number): Generator<string> {
  for (const folder of folders) {
    const stats = statSync(folder, { throwIfNoEntry: false })
    const names = stats?.isDirectory() ? readdirSync(folder).toSorted().toReversed() : []
    // A file cannot be younger than the last change to its folder.
    for (const name of stats && stats.mtimeMs > timeMs ? names : []) {
      const path = join(folder, name)
      if (name.endsWith('.jsonl') && (statSync(path, { throwIfNoEntry: false })?.birthtimeMs ?? 0) > timeMs) yield path
    }
    yield* newestFirst(
      names.filter((name) => /^\d+$/.test(name)).map((name) => join(folder, name)),
      timeMs,
    )
  }
}
