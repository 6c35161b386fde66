// Secrets that only the program makes known: `-p` is a password to mysql and a port to ssh.
import { endOfValue, readValue } from './read-value.ts'
import { endOf, lineBefore, matchAt, scan, spanAt, type Span } from './span.ts'
import { isAboutSecret, isCommonWord, isPlaceholder } from './values.ts'

/** A program, and what stands right before the secret on its command line. */
const PROGRAMS: [program: string, lead: string][] = [
  ['mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7za?|unrar', ' -p'],
  ['sshpass|mongo(?:sh|dump|restore|export|import)?|login', ' -p ?'],
  [
    'curl|wget|https?(?= -)',
    String.raw` (?:-[a-zA-Z]{0,4}[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:"']{0,64}:`,
  ],
  ['curl', String.raw` -b ["']?[\w.-]{1,64}=`],
  ['redis-cli', ' (?:-a|AUTH|auth) '],
  ['sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool', ' -P ?'],
  ['ldap(?:search|add|modify|delete|whoami)|add-generic-password', ' -w '],
  ['ssh-keygen', ' -[NP] '],
  ['openssl', ' (?:-k |["\']?pass:)'],
  ['smbclient', String.raw` -U ?["']?[^\s%]{1,64}%`],
  ['htpasswd', String.raw` -[a-zA-Z]{0,4}b[a-zA-Z]{0,4} (?:-\w )?(?:[^\s-]\S{0,99} ){1,2}`],
  ['secret set', ' (?:-b|--body)[ =]'],
  ['net user', String.raw`(?<=user) \S{1,40} (?!/)`],
  ['ConvertTo-SecureString', '(?<=String) (?:-String )?'],
  ['sqlplus|expdp|impdp', String.raw` \w{1,30}/`],
  ['identified', String.raw`(?: with \w{1,30})? (?:by|BY) `],
]
const PROGRAM = new RegExp(String.raw`\b(?:${PROGRAMS.map(([name]) => name).join('|')}|IDENTIFIED)(?= |\.exe )`, 'g')
const ARGUMENTS = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,240}?`
let leads: [RegExp, RegExp][] | undefined

export function findCommandLines(text: string): Span[] {
  const flagged = scan(text, PROGRAM, (match) => {
    leads ??= PROGRAMS.map(([name, lead]) => [new RegExp(`^(?:${name})$`, 'i'), new RegExp(ARGUMENTS + lead, 'y')])
    const word = /^https?$/.test(match[0]) ? 'wget' : match[0]
    return leads.flatMap(([name, lead]) => {
      const found = name.test(word) && matchAt(lead, text, endOf(match))
      const value = found && readValue(text, endOf(found))
      if (!value || !isLiteral(value.text)) return []
      // "identified by" is also English, and `docker run mysql -p3306:3306` maps a port.
      if ((/^identified$/i.test(word) && !/["']/.test(text[value.start - 1]!)) || /^\d+:\d+$/.test(value.text))
        return []
      return { start: value.start, end: endOfValue(text, value), kind: 'credential' }
    })
  })
  return [...flagged, ...scan(text, PIPED, (match) => echoed(text, match.index)), ...scan(text, PGPASS, inPgpass)]
}

const PIPED = /\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{1,120}--(?:password-stdin|with-token))/g

const PGPASS = /:5432:[\w*-]{1,63}:[\w*-]{1,63}:([^\s"']{1,200})/g

function inPgpass(match: RegExpExecArray): Span | false {
  const password = match[1]!
  return isLiteral(password) && spanAt(endOf(match) - password.length, password, 'credential')
}

function echoed(text: string, pipe: number): Span | undefined {
  const before = lineBefore(text, pipe, 200)
  const echo = /(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?=[^|]+$)/.exec(before)
  const value = echo && readValue(text, pipe - before.length + endOf(echo))
  if (!value || !isLiteral(value.text)) return undefined
  return { start: value.start, end: value.start + value.text.length, kind: 'credential' }
}

function isLiteral(value: string): boolean {
  if (value.length < 3 || /^-|^(?:[A-Z_]+|pass(?:word)?|secret|token)$/.test(value)) return false
  return !isPlaceholder(value) && !isAboutSecret(value) && !isCommonWord(value)
}
