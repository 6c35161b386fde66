// The corpus is model-labelled. No secret is written down: each is generated from a seed when a test runs.
import { createHash, generateKeyPairSync } from 'node:crypto'

export const LOWER = 'abcdefghijklmnopqrstuvwxyz'
export const UPPER = LOWER.toUpperCase()
export const DIGITS = '0123456789'

let keys: Record<'rsa' | 'ec' | 'pkcs8', string> | undefined

export function maker(seed: number) {
  let count = 0
  const from = (alphabet: string, length: number): string => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${count++}`).digest()
    return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('')
  }
  const alnum = (length: number) => from(LOWER + UPPER + DIGITS, length)
  const digits = (length: number) => from(DIGITS, length)
  const hex = (length: number) => from('0123456789abcdef', length)
  const url64 = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url')
  const word = () =>
    from('bdgklmnprst', 1) + from('aeiou', 1) + from('lmnr', 1) + from('bdgkt', 1) + from('aeiou', 1) + from('lmnr', 1)
  return {
    from,
    alnum,
    digits,
    hex,
    word,
    upper: (length: number) => from(UPPER + '234567', length),
    urlSafe: (length: number) => alnum(1) + from(`${LOWER}${UPPER}${DIGITS}-_`, length - 2) + alnum(1),
    base64: (length: number) => alnum(1) + from(`${LOWER}${UPPER}${DIGITS}+/`, length - 1),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    password: () => `${from(UPPER, 1)}${word()}${digits(2)}${from('!#%*', 1)}${alnum(2)}`,
    jwt: () => `${url64({ alg: 'HS256', typ: 'JWT' })}.${url64({ sub: hex(8), exp: 1900000000 })}.${alnum(43)}`,
    card(prefix: string, length = 16): string {
      const body = prefix + digits(length - prefix.length - 1)
      const doubled = [...body].toReversed().map((digit, at) => (at % 2 ? +digit : +'0246813579'[+digit]!))
      return body + ((10 - (doubled.reduce((sum, each) => sum + each) % 10)) % 10)
    },
    key(kind: 'rsa' | 'ec' | 'pkcs8'): string {
      keys ??= pemKeys()
      return keys[kind]
    },
  }
}

function pemKeys() {
  const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey
  const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey
  return {
    rsa: String(rsa.export({ type: 'pkcs1', format: 'pem' })),
    pkcs8: String(rsa.export({ type: 'pkcs8', format: 'pem' })),
    ec: String(ec.export({ type: 'sec1', format: 'pem' })),
  }
}

export type Maker = ReturnType<typeof maker>

export interface Leak {
  text: string
  secrets: string[]
}

/** leak`token=${secret}`: what is interpolated must go. */
export function leak(strings: TemplateStringsArray, ...secrets: string[]): Leak {
  return { text: String.raw({ raw: strings }, ...secrets), secrets }
}

export const keyLeak = (text: string): Leak => ({ text, secrets: text.match(/(?<!\\)[A-Za-z\d+/]{20,}/g)! })
export const grouped = (digits: string, separator: string): string => digits.match(/\d{1,4}/g)!.join(separator)
export const toBase64 = (text: string): string => Buffer.from(text).toString('base64')

const PIECE = 8

/** A leak is gone when no eight characters in a row of any of its secrets are left. */
export function isGone({ secrets }: Leak, output: string): boolean {
  const left = output.replaceAll(/\[redacted:[a-z-]+\]/g, '\0')
  return secrets.every((secret) => {
    const starts = Array.from({ length: Math.max(1, secret.length - PIECE + 1) }, (_, start) => start)
    return starts.every((start) => !left.includes(secret.slice(start, start + PIECE)))
  })
}
