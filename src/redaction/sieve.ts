// One pass that says which lines hold which cues, at one table lookup for each character however many cues there are.
// The table is a deterministic automaton, filled in as texts need it. It may name a line in vain, and never misses one.
import { firstPlaces, type Place } from './cue.ts'
import type { Stretch } from './span.ts'

export interface CuedLine extends Stretch {
  /** A bit for each cue, so there are at most 32. */
  cues: number
}

/** Each ASCII character is a symbol, and all others share as many again. */
const SYMBOLS = 256
const LINE_FEED = 10
const ALL_CUES = -1
const LOST = 0
/** These bound memory and the time spent on the table. A line that needs more of it counts as holding every cue. */
const MOST_STATES = 16_000
const MOST_STEPS = 150_000

/** Filling in the table takes longer than asking every rule about this many characters. */
const WORTH_A_TABLE = 100_000

/** Names every line for every cue, until enough text has come to repay a sieve. Most commands never get there. */
export function sifter(cues: RegExp[]): (text: string) => CuedLine[] {
  let sieve: Sieve | undefined
  let characters = 0
  return (text) => {
    if (!sieve && (characters += text.length) < WORTH_A_TABLE) return everyLine(text)
    return (sieve ??= new Sieve(cues)).lines(text)
  }
}

function everyLine(text: string): CuedLine[] {
  const lines: CuedLine[] = []
  for (let index = 0; index < text.length; index = lines.at(-1)!.end) lineAt(text, index, lines).cues = ALL_CUES
  return lines
}

export class Sieve {
  /** For a state and a symbol: the next state, negated if a cue ends there, or 0 if that is not known yet. */
  readonly #table = new Int16Array(MOST_STATES * SYMBOLS)
  readonly #states: { places: Place[]; cues: number }[] = [{ places: [], cues: ALL_CUES }]
  readonly #numbers = new Map<string, number>()
  readonly #opened: Place[][] = []
  readonly #first: Place[]
  readonly #lineStart: number
  #state = LOST
  #steps = 0

  /** A cue matches within a line, and may take in the line feed on either side. */
  constructor(cues: RegExp[]) {
    this.#first = cues.flatMap(firstPlaces)
    this.#lineStart = this.#step(LOST, LINE_FEED)
  }

  lines(text: string): CuedLine[] {
    const lines: CuedLine[] = []
    this.#state = this.#lineStart
    for (let index = 0; index <= text.length; index++) {
      index = this.#skip(text, index)
      const symbol = index < text.length ? symbolOf(text.charCodeAt(index)) : LINE_FEED
      this.#state = Math.abs(this.#table[symbol * MOST_STATES + this.#state] || this.#step(this.#state, symbol))
      const { cues } = this.#states[this.#state]!
      if (cues === 0) continue
      const line = lineAt(text, index, lines)
      line.cues |= cues
      if (this.#state !== LOST) continue
      index = line.end === text.length ? line.end : line.end - 1
      this.#state = this.#lineStart
    }
    return lines
  }

  /** Goes on to where a cue ends or the table has a gap. Most of the time is spent here, so it does nothing else. */
  #skip(text: string, from: number): number {
    const table = this.#table
    let state = this.#state
    let index = from
    for (const { length } = text; index < length; index++) {
      const next = table[symbolOf(text.charCodeAt(index)) * MOST_STATES + state]!
      if (next <= 0) break
      state = next
    }
    this.#state = state
    return index
  }

  #step(state: number, symbol: number): number {
    if (this.#steps++ >= MOST_STEPS || this.#states.length === MOST_STATES) return LOST
    const opened = (this.#opened[symbol] ??= after(this.#first, symbol))
    const carried = after(this.#states[state]!.places, symbol).filter((place) => !opened.includes(place))
    const key = `${opened.length > 0 ? symbol : ''} ${carried.map(({ id }) => id).toSorted()}`
    let next = this.#numbers.get(key)
    if (next === undefined) {
      const places = [...opened, ...carried]
      const cues = places.reduce((bits, { atom, cue }) => (atom ? bits : bits | (1 << cue)), 0)
      next = (this.#states.push({ places, cues }) - 1) * (cues ? -1 : 1)
      this.#numbers.set(key, next)
    }
    return (this.#table[symbol * MOST_STATES + state] = next)
  }
}

function symbolOf(code: number): number {
  return code < 128 ? code : 128 | (code & 127)
}

/** The line that holds `index`, which becomes the last of `lines`. */
function lineAt(text: string, index: number, lines: CuedLine[]): CuedLine {
  const last = lines.at(-1)
  if (last && (index < last.end || last.end === text.length)) return last
  const start = index === 0 ? 0 : text.lastIndexOf('\n', index - 1) + 1
  const line = { start, end: text.indexOf('\n', index) + 1 || text.length, cues: 0 }
  lines.push(line)
  return line
}

function after(places: Place[], symbol: number): Place[] {
  const characters = charactersOf(symbol)
  const reached = new Set<Place>()
  for (const place of places) if (takes(place, characters)) for (const next of place.next()) reached.add(next)
  return [...reached]
}

const spelled: string[] = []

function charactersOf(symbol: number): string {
  const count = symbol < 128 ? 1 : 511
  return (spelled[symbol] ??= String.fromCharCode(...Array.from({ length: count }, (_, row) => symbol + 128 * row)))
}

const classes = new Map<string, RegExp>()

function takes({ atom, ignoreCase }: Place, characters: string): boolean {
  if (!atom) return false
  if (atom.length === 1 && atom !== '.')
    return characters.includes(atom) || (ignoreCase && characters.toLowerCase().includes(atom.toLowerCase()))
  const key = ignoreCase ? `i${atom}` : atom
  if (!classes.has(key)) classes.set(key, new RegExp(atom, ignoreCase ? 'i' : ''))
  return classes.get(key)!.test(characters)
}
