import { join } from 'node:path'
import type { TranscriptFormat } from '../transcript-format.ts'
import { codexHome } from './home.ts'
import { CodexLines, type CodexLine } from './transcript-lines.ts'

export const codexTranscripts: TranscriptFormat = {
  agent: 'codex',
  // Rollouts are filed by date, so any of them may be this repository's.
  places: () => ['sessions', 'archived_sessions'].map((name) => join(codexHome(), name)),
  opening({ type, payload }: CodexLine) {
    if (type === 'session_meta') return { session: payload?.id?.toString(), cwd: payload?.cwd?.toString() }
    return payload && (type === 'response_item' || type === 'event_msg') ? {} : undefined
  },
  reader: (opening) => new CodexLines(opening),
}
