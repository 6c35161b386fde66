import { structuredPatch } from 'diff'
import * as v from 'valibot'
import type { FileChange } from '../governance/rules.ts'
import { linesOf, readChange } from '../terminal/diff-view.ts'
import { described } from './route.ts'

export const FileDiffSchema = v.object({
  path: v.string(),
  remarks: described(v.string(), 'What lines do not show: new, deleted, binary, a run bit'),
  hunks: v.array(
    v.object({
      oldStart: v.number(),
      newStart: v.number(),
      lines: described(v.array(v.string()), 'Each starts with a space, + or -'),
    }),
  ),
})
export type FileDiff = v.InferOutput<typeof FileDiffSchema>

export function fileDiff(change: FileChange): FileDiff {
  const { old, now, remarks } = readChange(change)
  const hunks = structuredPatch('', '', old, now, '', '', { context: 3, timeout: 1000 })?.hunks ?? [
    { oldStart: 1, newStart: 1, lines: [...signed('-', old), ...signed('+', now)] },
  ]
  return {
    path: change.path,
    remarks,
    hunks: hunks.map(({ oldStart, newStart, lines }) => {
      return { oldStart, newStart, lines: lines.filter((line) => !line.startsWith('\\')) }
    }),
  }
}

function signed(sign: string, text: string): string[] {
  return linesOf(text).map((line) => sign + line)
}
