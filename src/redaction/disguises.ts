// A secret is found in the text as a reader would see it, and removed from the text as it is.
import { endOf, onLinesWith, scan, type Finder, type Span } from './span.ts'

// Colour codes, also as JSON and shells spell them, and characters that take no room. NUL is the other half of UTF-16.
const UNSEEN =
  /(?:\x1B|\\{1,4}(?:u001[bB]|x1[bB]|033|e)|\^\[)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)|\x9B[\d;]{0,40}m|[\0\xAD\u200B-\u200F\u2060\uFEFF]+/g
const ESCAPE = /%(?:25)?([2-7][\dA-Fa-f]|0[ADad])|\\{1,4}u00([2-7][\dA-Fa-f])|&(quot|amp|#34|#39|#64);/g
const ENTITIES: Record<string, string> = { quot: '"', amp: '&', '#34': '"', '#39': "'", '#64': '@' }

function unescaped([, percent, unicode, entity]: RegExpExecArray): string {
  return entity ? ENTITIES[entity]! : String.fromCharCode(Number.parseInt(percent ?? unicode!, 16))
}

/** Runs `find` on the text with each match of `pattern` replaced, and gives the spans as places in the text itself. */
function findThrough(text: string, pattern: RegExp, replace: (match: RegExpExecArray) => string, find: Finder): Span[] {
  if (text.search(pattern) < 0) return find(text)
  const origins = new Uint32Array(text.length + 1)
  const pieces: string[] = []
  let [read, written] = [0, 0]
  const copy = (end: number): void => {
    pieces.push(text.slice(read, end))
    while (read < end) origins[written++] = read++
  }
  const widths = new Uint8Array(text.length)
  scan(text, pattern, (match) => {
    copy(match.index)
    const replacement = replace(match)
    if (replacement) {
      widths[written] = match[0].length - 1
      origins[written++] = read
      pieces.push(replacement)
    }
    read = endOf(match)
    return undefined
  })
  copy(text.length)
  return find(pieces.join('')).map((span) => {
    return { ...span, start: origins[span.start]!, end: origins[span.end - 1]! + widths[span.end - 1]! + 1 }
  })
}

/** Has `find` see through colour codes, and look again wherever percent signs, `\u` or entities stand for text. */
export function undisguised(find: Finder): Finder {
  const findUnescaped = onLinesWith(new RegExp(ESCAPE), (line) => findThrough(line, ESCAPE, unescaped, find))
  const alsoUnescaped: Finder = (text) => [...find(text), ...findUnescaped(text)]
  return (text) => findThrough(text, UNSEEN, () => '', alsoUnescaped)
}
