// A regular expression as a graph of single characters, loosened: the graph accepts wherever the expression matches,
// and in a few more places. It ignores anchors, lookbehinds and negative lookaheads, accepts as soon as a lookahead
// holds, and does not count long repeats. A repeated group must take a character, and back references and named
// groups are not known.

/** One character of a cue, or its end, which has no `atom`. */
export interface Place {
  id: number
  cue: number
  atom?: string
  ignoreCase: boolean
  next: () => Place[]
}

/** Gives the first places of a part of an expression, when told what follows it. */
type Part = (follow: () => Place[]) => Place[]

const TOKEN = /\((?:\?<?[:=!])?|\[(?:\\.|[^\]\\])*\]|\\(?:u\w{4}|x\w\w|.)|(?:[?*+]|\{\d+,?\d*\})\??|[^]/g
const REPEATS: Record<string, [number, number]> = { '?': [0, 1], '*': [0, Infinity], '+': [1, Infinity] }
const MOST_COUNTED = 12
const MOST_OPTIONAL = 3

let places = 0

export function firstPlaces({ source, ignoreCase }: RegExp, cue: number): Place[] {
  const tokens = source.match(TOKEN)!
  const end: Place[] = [{ id: places++, cue, ignoreCase, next: () => [] }]
  let read = 0

  function choice(): Part {
    const options: Part[][] = [[]]
    for (let token = tokens[read++]; token && token !== ')'; token = tokens[read++]) {
      const parts = options.at(-1)!
      if (token === '|') options.push([])
      else if ('?*+{'.includes(token[0]!)) parts.push(repeated(parts.pop()!, token))
      else parts.push(single(token))
    }
    return (follow) => options.flatMap((parts) => inTurn(parts, 0, follow))
  }

  function single(token: string): Part {
    if (token[0] === '(') {
      const inner = choice()
      if (token === '(?=') return () => inner(() => end)
      return token === '(' || token === '(?:' ? inner : skipped
    }
    if (token === '^' || token === '$' || token === '\\b') return skipped
    return (next) => [{ id: places++, cue, atom: token, ignoreCase, next }]
  }

  return choice()(() => end)
}

const skipped: Part = (follow) => follow()

/** Places are made when a text first reaches them, so a short text costs little. */
function later(make: () => Place[]): () => Place[] {
  let made: Place[] | undefined
  return () => (made ??= make())
}

function inTurn(parts: Part[], index: number, follow: () => Place[]): Place[] {
  return parts[index]?.(later(() => inTurn(parts, index + 1, follow))) ?? follow()
}

function repeated(part: Part, token: string): Part {
  const [least = 0, most = token.includes(',') ? Infinity : least] =
    REPEATS[token[0]!] ?? token.match(/\d+/g)!.map(Number)
  const optional: Part = (follow) => [...part(follow), ...follow()]
  const loop: Part = (follow) => {
    const again = later(() => [...part(again), ...follow()])
    return again()
  }
  const isCounted = least <= MOST_COUNTED && most - least <= MOST_OPTIONAL
  const parts = [
    ...Array<Part>(Math.min(least, MOST_COUNTED)).fill(part),
    ...(isCounted ? Array<Part>(most - least).fill(optional) : [loop]),
  ]
  return (follow) => inTurn(parts, 0, follow)
}
