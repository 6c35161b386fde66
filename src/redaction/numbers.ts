// Phone, card, account and national id numbers. Logs are full of other numbers, so each needs a check digit, a
// grouping of its own or a label.
import {
  creditCardNumber,
  phoneNumber,
  usSocialSecurityNumber,
} from 'redact-pii/lib/built-ins/simple-regexp-patterns.js'
import { isCpf, isChineseId, isDni, isIban, isLuhn } from './check-digits.ts'
import { endOf, lineBefore, scan, spanAt, type Kind, type Span } from './span.ts'

const SHAPES = [
  String.raw`\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d(?:[ .-]?\d){5,12}`,
  String.raw`\(\d{2,5}\) ?\d{3,5}[ .-]?\d{3,4}`,
  String.raw`(?:1[-.])?\d{3}[ .-]\d{2,3}[ .-]\d{3,4}(?:-\d\d)?`,
  String.raw`[2-6]\d{3}(?:(?:[ -]\d{4}){3}(?:[ -]\d{3}(?![ -]\d))?|[ -]\d{6}[ -]\d{4,5}|\d{10,15})`,
  String.raw`[1-8]\d{16}[\dX]|\d{8}-?[A-Z]|\d{6}-[1-4]\d{6}`,
  String.raw`(?<![\da-f]{2} )0[1-9](?:[ .]\d\d){4}(?! [\da-f]{2}\b)|0\d{1,4}[ -]\d{3,4}[ -]\d{4}|07\d{3} \d{6}`,
  String.raw`[A-Z]{2}(?:\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?|(?: ?\d\d){3} ?[A-D]|[A-Z]{4}\d\d[A-EHLMPR-T]\d\d[A-Z]\d{3}[A-Z])`,
]
const NUMBER = new RegExp(String.raw`(?:(?<![\w.+-])|(?<=\\[nrt]))(?:${SHAPES.join('|')})(?!\w|[.-]\w)`, 'g')
const OTHER_LABEL =
  /(?:id|order|build|run|job|trace|span|seq|ts|time|timestamp|ns|size|bytes|seed|part|sku|isbn|invoice|version|ref)\W{1,4}$|\d $/i

const isWhole = (pattern: RegExp, value: string): boolean => value.match(pattern)?.[0] === value

function kindOf(value: string): Kind | undefined {
  const digits = value.replaceAll(/\D/g, '')
  if (/^[A-Z]/.test(value)) {
    if (isIban(value)) return 'bank-account'
    return /^(?:[A-Z]{2}(?: ?\d\d){3} ?[A-D]|[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z])$/.test(value)
      ? 'national-id'
      : undefined
  }
  if (value.startsWith('+'))
    return digits.length >= (/\D/.test(value.slice(1)) ? 9 : 11) && !/^\+(?:0|\d+\.\d+$)/.test(value)
      ? 'phone'
      : undefined
  if (isCpf(value) || isDni(value) || isChineseId(value) || /^\d\d[01]\d[0-3]\d-\d{7}$/.test(value))
    return 'national-id'
  if (isWhole(usSocialSecurityNumber, value)) return /^\d+([ -])\d+\1\d+$/.test(value) ? 'national-id' : undefined
  if (/^\d{3}([ -])\d{3}\1\d{3}$/.test(value)) return value.includes('-') && isLuhn(digits) ? 'national-id' : undefined
  if (isCard(value, digits)) return 'card'
  if (/^(?:\(|0\d{0,4}[ .-])/.test(value)) return digits.length >= 10 && !value.startsWith('00') ? 'phone' : undefined
  return /^(?:1[-.])?[2-9]\d\d([ .-])\d{3}\1\d{4}$/.test(value) &&
    isWhole(phoneNumber, value) &&
    !/^\d+ \d+ (?:1024|2048|4096)$/.test(value)
    ? 'phone'
    : undefined
}

function isCard(value: string, digits: string): boolean {
  if (!/^(?:4|5[0-8]|2[2-7]|3[04-8]|6[0245])/.test(digits) || !isLuhn(digits)) return false
  return digits.length === 19 ? value !== digits : isWhole(creditCardNumber, value)
}

const LABELS: [string, Kind, RegExp][] = [
  [
    'phone|tel|tél|telefon[eo]?|teléfono|téléphone|mobile|cell|fax|whatsapp|call|电话|手机|電話|телефон',
    'phone',
    /^\+?(?:[ ().-]{0,2}\d){7,15}$/,
  ],
  [
    'ssn|sin|social security|national id|national insurance|nino|nhs|passport|aadhaa?r|pan|cpf|dni|nie|bsn|pesel|personnummer|steuer-id|tax id|ein|itin|tfn|driver.?s licen[cs]e|身份证',
    'national-id',
    /^[A-Z]{0,5}(?:[ .-]?\d){4,18}[ -]?[A-Z]?$/,
  ],
  ['card|cc', 'card', /^(?:[ -]?\d){13,19}$/],
  ['cvv|cvc', 'card', /^\d{3,4}$/],
  ['bank account|routing|acct', 'bank-account', /^(?:[ -]?\d){8,17}$/],
]
const LABELLED = new RegExp(
  String.raw`(${LABELS.map(([words]) => words.replaceAll(' ', '[ _]?')).join('|')})(?:[ _-]?(?:number|num|no|nr|号码?|番号))?(?: (?:is|me|us|at|on)){0,2}[\s"'\\.:=#：]{1,8}([+(]{0,2}[a-z]{0,5}\d(?:[ ().-]{0,2}\d){2,18}[a-z]?)(?![\w:]|[.-]\w)`,
  'gi',
)
let labels: RegExp[] | undefined

function labelled(text: string, match: RegExpExecArray): Span | undefined {
  const [, label = '', value = ''] = match
  if (/[a-z]/i.test(text[match.index - 1] ?? '') && !/^[A-Z][a-z]|phone/.test(label)) return undefined
  if (/^\d{4}-\d\d-\d\d(?!\d)|^\d+\.\d+$|^(?:\d{1,3}\.){3}\d{1,3}$/.test(value)) return undefined
  labels ??= LABELS.map(([words]) => new RegExp(`^(?:${words.replaceAll(' ', '[ _]?')})$`, 'i'))
  const [, kind, shape] = LABELS[labels.findIndex((words) => words.test(label))]!
  const isLongEnough = kind !== 'national-id' || value.length >= 8
  return shape.test(value) && isLongEnough ? spanAt(endOf(match) - value.length, value, kind) : undefined
}

export function findNumbers(text: string): Span[] {
  if (!/\d\d/.test(text)) return []
  const shaped = scan(text, NUMBER, ({ 0: value, index }) => {
    const kind = kindOf(value)
    if (!kind || (/^\d/.test(value) && OTHER_LABEL.test(lineBefore(text, index, 16)) && isVague(value))) return
    return spanAt(index, value, kind)
  })
  return [...shaped, ...scan(text, LABELLED, (match) => labelled(text, match))]
}

/** One number in ten passes a check digit by chance, and columns of figures are set apart by spaces. */
function isVague(value: string): boolean {
  return /^\d{14,16}$|^\d{1,3}(?: \d+){2}$/.test(value)
}
