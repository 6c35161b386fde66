import type { CuedLine } from './sieve.ts'
import { scan, type Finder, type Span, type Stretch, type Verdict } from './span.ts'

/** Finds one kind of thing. It is asked only about the lines that hold its cue, which is why most text is cheap. */
export interface Rule {
  /** Must match every line on which `find` finds something. Only the sieve runs it, so it cannot be slow. */
  cue: RegExp
  find(text: string, line: Stretch): Span[]
}

/** Asks `judge` about each match of a global pattern. The pattern sees one line, and the judge the whole text. */
export function atEach(pattern: RegExp, judge: (match: RegExpExecArray, text: string) => Verdict, cue = pattern): Rule {
  return { cue, find: (text, line) => scan(text, pattern, judge, line) }
}

export function onLinesWith(cue: RegExp, find: Finder): Rule {
  return {
    cue,
    find: (text, { start, end }) =>
      find(text.slice(start, end)).map((span) => ({ ...span, start: start + span.start, end: start + span.end })),
  }
}

/** Spares a short text the time that large patterns take to compile, where a small one shows that they cannot match. */
export function given(needed: RegExp, rules: Rule[]): Rule[] {
  return rules.map(({ cue, find }) => ({
    cue,
    find: (text, line) => (text.slice(line.start, line.end).search(needed) < 0 ? [] : find(text, line)),
  }))
}

/** Puts each line to the rules whose cues it holds, except a line that the rule has already taken whole. */
export function applyRules(rules: Rule[], text: string, lines: CuedLine[]): Span[] {
  const spans: Span[] = []
  const taken = rules.map(() => 0)
  for (const line of lines) {
    for (let index = 0; index < rules.length; index++) {
      if (!(line.cues & (1 << index)) || line.end <= taken[index]!) continue
      for (const span of rules[index]!.find(text, line)) {
        spans.push(span)
        taken[index] = span.end
      }
    }
  }
  return spans
}

/** For plain words in a pattern whose other parts tell the cases apart. */
export function inAnyCase(words: string): string {
  return words.replaceAll(/[a-zà-ÿа-яł]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
}
