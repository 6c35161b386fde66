import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { unlessMissing } from '../../system/errors.ts'
import type { TranscriptFormat } from '../transcript-format.ts'
import { claudeHome } from './home.ts'
import { ClaudeLines, type ClaudeLine } from './transcript-lines.ts'

/** Claude Code cuts a longer folder name here and adds a hash. */
const LONGEST_FOLDER_NAME = 200

export const claudeTranscripts: TranscriptFormat = {
  agent: 'claude',
  places(roots) {
    const projects = join(claudeHome(), 'projects')
    const starts = roots.map((root) =>
      root
        .normalize()
        .replaceAll(/[^a-zA-Z0-9]/g, '-')
        .slice(0, LONGEST_FOLDER_NAME),
    )
    return (unlessMissing(() => readdirSync(projects)) ?? [])
      .filter((name) => starts.some((start) => name.toLowerCase().startsWith(start.toLowerCase())))
      .map((name) => join(projects, name))
  },
  subagents: (path) => join(path.replace(/\.jsonl$/, ''), 'subagents'),
  opening({ type, sessionId, cwd, message }: ClaudeLine) {
    if (typeof type !== 'string' || (typeof sessionId !== 'string' && !message?.role)) return undefined
    return { session: sessionId?.toString(), cwd: cwd?.toString() }
  },
  reader: () => new ClaudeLines(),
}
