// Every finder keeps two rules. It does bounded work for each place that it looks at and rejects, so time is linear.
// It looks back for context and never ahead to a later line, so a stream can be cut at most line ends.

export type Kind =
  | 'token'
  | 'private-key'
  | 'credential'
  | 'email'
  | 'phone'
  | 'card'
  | 'national-id'
  | 'bank-account'
  | 'path'
  | 'policy'

export interface Stretch {
  start: number
  end: number
}

/** A stretch of text that must go. */
export interface Span extends Stretch {
  kind: Kind
  /** The vendor or format, where the text can be nothing else. */
  rule?: string
  /** Stands in place of the marker. */
  replacement?: string
}

export type Finder = (text: string) => Span[]

/** The start of a word, also after a line break that is spelled `\n` inside a string. */
export const WORD_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))`

export function marker(kind: Kind): string {
  return `[redacted:${kind}]`
}

/** Asks `judge` about each match of a global pattern, and goes on after whatever it takes. */
export function scan(
  text: string,
  pattern: RegExp,
  judge: (match: RegExpExecArray) => Span | Span[] | false | undefined,
): Span[] {
  const spans: Span[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const found = judge(match)
    if (!found) continue
    for (const span of Array.isArray(found) ? found : [found]) {
      spans.push(span)
      pattern.lastIndex = Math.max(pattern.lastIndex, span.end)
    }
  }
  return spans
}

/** Runs `find` only on the lines that hold `hint`. V8 skips through a text for a simple pattern, not for a rich one. */
export function onLinesWith(hint: RegExp, find: Finder): Finder {
  return (text) => {
    const spans: Span[] = []
    hint.lastIndex = 0
    for (let match = hint.exec(text); match; match = hint.exec(text)) {
      const start = text.lastIndexOf('\n', match.index) + 1
      const end = text.indexOf('\n', match.index) + 1 || text.length
      for (const span of find(text.slice(start, end)))
        spans.push({ ...span, start: start + span.start, end: start + span.end })
      hint.lastIndex = end
    }
    return spans
  }
}

/** The match of a sticky pattern at this index. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

export function spanAt(start: number, value: string, kind: Kind): Span {
  return { start, end: start + value.length, kind }
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length
}

/** The line up to `index`, at most `most` characters of it. */
export function lineBefore(text: string, index: number, most: number): string {
  const before = text.slice(Math.max(0, index - most), index)
  return before.slice(before.lastIndexOf('\n') + 1)
}

/** In order, with those that overlap joined into the first. */
export function merged<T extends Stretch>(spans: T[]): T[] {
  const result: T[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else result.push({ ...span })
  }
  return result
}
