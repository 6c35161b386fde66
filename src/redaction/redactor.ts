import { homedir } from 'node:os'
import { EMAILS } from './addresses.ts'
import { CREDENTIALS } from './credentials.ts'
import { throughDisguises, undisguised } from './disguises.ts'
import { isSecretField } from './named-values.ts'
import { NUMBERS } from './numbers.ts'
import { pathRule } from './paths.ts'
import { PolicyPatterns } from './policy-patterns.ts'
import { marker, merged, type Finder, type Span, type Stretch } from './span.ts'
import { UNNAMED_TOKENS } from './unnamed-tokens.ts'

export interface Redactor {
  text(text: string): string
  /** Redacts every string in a JSON value, keys too, and a value whose key names a secret. */
  deep<T>(value: T): T
}

/** Removing one thing can lay another bare, so a text is redacted until it stays the same. */
const MOST_PASSES = 8
const SURROUNDINGS = 400

/** `root` is the repository, inside which paths become relative. `patterns` are the policy's regular expressions. */
export function createRedactor({ root, patterns = [] }: { root?: string; patterns?: string[] }): Redactor {
  const policy = new PolicyPatterns(patterns)
  const findKnown = undisguised([...CREDENTIALS, UNNAMED_TOKENS, ...EMAILS, ...NUMBERS, pathRule(root, homedir())])
  const findByPolicy = throughDisguises((text) => policy.find(text))
  const find: Finder = patterns.length === 0 ? findKnown : (text) => [...findKnown(text), ...findByPolicy(text)]

  function redact(text: string): string {
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const spans = find(text)
      if (spans.length === 0) break
      const [redacted, changes] = replaced(text, spans)
      text = redacted
      if (changes.every(({ start, end }) => find(redacted.slice(start, end)).length === 0)) break
    }
    return text
  }

  return {
    text: (text) =>
      policy.withinTime(
        () => text.length,
        () => redact(text),
      ),
    deep: <T>(value: T) =>
      policy.withinTime(
        () => JSON.stringify(value)?.length ?? 0,
        () => redactJson(value, once(redact)) as T,
      ),
  }
}

/** The new text, and the surroundings of each change in it. */
function replaced(text: string, spans: Span[]): [string, Stretch[]] {
  const changes: Stretch[] = []
  let result = ''
  let read = 0
  for (const { start, end, kind, replacement } of merged(spans)) {
    result += text.slice(read, start) + (replacement ?? marker(kind))
    changes.push({ start: Math.max(0, result.length - SURROUNDINGS), end: result.length + SURROUNDINGS })
    read = end
  }
  return [result + text.slice(read), merged(changes)]
}

function redactJson(value: unknown, redact: (text: string) => string, key = ''): unknown {
  if (typeof value === 'string') return isSecretField(key, value) ? marker('credential') : redact(value)
  if (Array.isArray(value)) return value.map((item) => redactJson(item, redact, key))
  if (value === null || typeof value !== 'object') return value
  const fields = Object.entries(value).filter(([, field]) => field !== undefined)
  return Object.fromEntries(fields.map(([name, field]) => [redact(name), redactJson(field, redact, name)]))
}

/** Records in bulk repeat their keys and most of their values. */
function once(redact: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>()
  return (text) => {
    if (!known.has(text)) known.set(text, redact(text))
    return known.get(text)!
  }
}
