import { pipeline } from 'node:stream/promises'
import { CraikError } from '../system/errors.ts'
import { formatBytes, LIMITS } from '../system/limits.ts'
import type { Answer } from './command.ts'
import { tell } from './output.ts'

type Filter = (input: AsyncIterable<string>) => AsyncIterable<string>

/** Streams stdin through a filter to stdout. `--json` is one document, `{text}`, so there the text is collected. */
export async function writeFiltered(filter: Filter, json: boolean): Promise<Answer | undefined> {
  if (process.stdin.isTTY) tell('Reading from the terminal. End with Ctrl-D, or pipe text in.')
  const input = process.stdin.setEncoding('utf8')
  if (json) {
    let text = ''
    for await (const piece of filter(withinLimit(input))) text += piece
    return { json: { text }, text: () => text }
  }
  await pipeline(filter(input), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error
  })
  return undefined
}

async function* withinLimit(input: AsyncIterable<string>): AsyncGenerator<string> {
  let bytes = 0
  for await (const chunk of input) {
    bytes += Buffer.byteLength(chunk)
    if (bytes > LIMITS.filteredJsonBytes) {
      const message = `With --json, input is limited to ${formatBytes(LIMITS.filteredJsonBytes)}. Without it, any size streams.`
      throw new CraikError('too-large', message, 'craik redact')
    }
    yield chunk
  }
}
