// A value that its name gives away, in whatever syntax joins the two.
import { NAME_HINT, strengthOf, wordsOf, type Strength } from './names.ts'
import { endOfValue, readValue, type Value } from './read-value.ts'
import { endOf, lineBefore, matchAt, scan, type Span } from './span.ts'
import {
  isAboutSecret,
  isCommonWord,
  isExpression,
  isPlaceholder,
  isSentence,
  isWordy,
  looksChosen,
  looksGenerated,
} from './values.ts'

const NAME_END = new RegExp(String.raw`(?:${NAME_HINT})(?:[\w.-]{0,40}\w)?`, 'gi')
const NAME_START =
  /(?<=((?:(?:api|access|secret|private|licen[cs]e|seed|recovery) )?(?:(?!(?<=\\)[nrt])[\w.-]){0,48}))/iy

const QUOTE = String.raw`(?:\\{0,7}["'\`])?`
const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`
const JOINS = {
  // name: DB_PASSWORD, then value: ... as Kubernetes, .NET and HAR files have it
  pair: String.raw`${QUOTE},?(?:\s|\\n){1,40}${QUOTE}(?:value|Value|content|default)${QUOTE} {0,9}[:=] ?`,
  element: String.raw`(?: [\w:]{1,20}="[^"\n]{0,40}"){0,3}>(?:<!\[CDATA\[)?(?=[^<\n]{1,200}<\/)|<\/key>\s{0,40}<string>`,
  below: String.raw`${QUOTE} ?[:=](?: [|>][-+]?| \(| \\)? ?${BREAK}[ \t]{1,40}(?![\w.-]{1,60}:(?:\s|\\n)|- )`,
  typed: String.raw`\??(?:: ?&?| )(?:[sS]tr(?:ing)?|SecretStr) {0,9}= {0,9}`,
  tight: '=(?![=> ])',
  spaced: String.raw`${QUOTE}(?:\]|\*\*)?[ \t]{0,40}(?:=>|[:?]?=(?!=)|:(?!:)(?:\*\*)?|：|<-)[ \t]{0,40}(?:\[ ?(?=\\{0,7}["']))?`,
  argument: String.raw`(?:\\{0,7}["'], ?|\()(?=\\{0,7}["'])`,
  prose: String.raw`(?:(?: (?:for|of) [\w@.-]{1,30}(?: [\w@.-]{1,30}){0,2}?)?(?: (?:is|was|ist|es|est|é|(?:(?:is|was) )?(?:set|changed|reset) to|to))(?: now)?:? | {1,20}\| {1,20}|[ \t]{1,9}(?:\\\r?\n[ \t]{0,40})?|[は是为는] ?)`,
}
type Join = keyof typeof JOINS
const JOIN_NAMES = Object.keys(JOINS) as Join[]
const JOIN = new RegExp(
  Object.values(JOINS)
    .map((source) => `(${source})`)
    .join('|'),
  'y',
)

interface Assignment {
  name: string
  strength: Strength
  join: Join
  value: Value
  /** The line before the name, and a little of the text after the value. */
  before: string
  after: string
}

export function findAssignments(text: string): Span[] {
  return scan(text, NAME_END, (match) => {
    const joined = matchAt(JOIN, text, endOf(match))
    if (!joined) return
    const name = matchAt(NAME_START, text, match.index)![1] + match[0]
    const inQuery = /[?&]/.test(text[endOf(match) - name.length - 1] ?? '')
    const strength = strengthOf(name) ?? (inQuery && name === 'code' ? 'possible' : undefined)
    const value = strength && readValue(text, endOf(joined))
    if (!value) return
    const end = value.start + value.text.length
    const assignment = {
      name,
      strength,
      join: JOIN_NAMES.find((_, index) => joined[index + 1] !== undefined)!,
      value,
      before: lineBefore(text, endOf(match) - name.length, 40),
      after: text.slice(end, end + JUDGED_AFTER),
    }
    const more = furtherWords(assignment)
    if (more) assignment.value = { ...value, text: value.text + more, quoted: true }
    if (!isSecret(assignment)) return
    const last = endOfValue(text, assignment.value)
    const wrapped = assignment.join === 'below' ? matchAt(WRAPPED_LINES, text, last)![0].length : 0
    return { start: value.start, end: last + wrapped, kind: 'credential' }
  })
}

const JUDGED_AFTER = 160
const WRAPPED_LINES = /(?:\r?\n[ \t]{1,40}[\w+/=-]{8,}(?=\r?\n|$)){0,200}/y

/** Whether a field of a JSON object is a secret by its key. */
export function isSecretField(name: string, text: string): boolean {
  const strength = strengthOf(name)
  const value = { start: 0, text, quoted: true }
  return strength !== undefined && isSecret({ name, strength, join: 'spaced', value, before: '', after: '' })
}

/** The rest of a password that holds spaces and has no quotes, where the syntax shows its end. */
function furtherWords({ name, strength, join, value, before, after }: Assignment): string | undefined {
  if (strength !== 'password' || value.quoted || join === 'prose' || isExpression(value.text)) return undefined
  if (join === 'element') return /^ [^<\n]+/.exec(after)?.[0]
  if (join === 'tight' && before.endsWith(';')) return /^ [^;=\n]+(?=;)/.exec(after)?.[0]
  const isField = /phrase|mnemonic/i.test(name) || (/^[ \t]*$/.test(before) && !/^[A-Z][a-z]+$/.test(name))
  const words = isField ? /^(?: [\w!@$%&*-]+){2,}(?=\r?\n|$)/.exec(after)?.[0] : undefined
  return words && !isSentence(value.text + words) ? words : undefined
}

// A list, an object, a Markdown link, another flag or assignment, a colour or a regular expression.
const STRUCTURE =
  /^!?[[{(]["'[{\\#]|\]\(|^--?[a-z-]+$|^[a-z_-]+=.|^#[\da-fA-F]{6}$|\(\?:|\[\^|\[(?:0-9|a-z|A-Z)|^\/[(^]/

function isSecret(assignment: Assignment): boolean {
  const { name, strength, join, value, before } = assignment
  const { text, quoted } = value
  if (text.length < (strength === 'password' ? 3 : 6) || isCommonWord(text)) return false
  if (isPlaceholder(text) || isAboutSecret(text) || STRUCTURE.test(text)) return false
  if (quoted ? isSentence(text) || /^ .* $|^[,;)] /.test(text) : isExpression(text)) return false
  if (/(?:^| )(?:pin|otp|code)$/.test(wordsOf(name)) && strength === 'password') return /^\d[\d-]{3,}$/.test(text)
  if (/^(?:PASS|pass)$/.test(name) && (join === 'prose' || (name === 'PASS' && join !== 'tight'))) return false
  if (!quoted && isCodeAround(assignment)) return false
  if (strength === 'possible') return join !== 'argument' && isGeneratedSecret(assignment)
  const isFlag = name.startsWith('-') && join !== 'spaced'
  if (!isFlag && (join === 'prose' || join === 'argument')) {
    if (strength !== 'password') return isGeneratedSecret(assignment) || (/[A-Z]_/.test(name) && looksChosen(text))
    if (quoted && join === 'prose' && !repeatsName(assignment)) return true
    return (
      (looksChosen(text) && !/^\(|^[A-Z]+[-\d.]+$/.test(text)) ||
      looksGenerated(text, 12) ||
      /\blogin \S+ $/.test(before)
    )
  }
  if (looksGenerated(text)) return true
  if (repeatsName(assignment)) return false
  if (/^[\d,_]+$/.test(text)) return strength === 'password' ? text.length > 3 : text.length > 9
  if (looksChosen(text) || (/[a-z][A-Z].*[a-z][A-Z]/.test(text) && !isWordy(text))) return true
  return strength !== 'likely' && (quoted || isFlag || isLiteralWord(assignment))
}

/** A type or a variable in a list of them, or statements with no space between. */
function isCodeAround({ value: { text }, after }: Assignment): boolean {
  if (/^[\w$.]{1,12}(?:[,;]|&&|\|\|)[\w$]+[.(]\w/.test(text)) return true
  return /^(?:[,;)]| [|=])/.test(after) && /^(?:[A-Z]+[a-z]+\d{0,2})+[A-Z][a-z]+$/.test(text) && isWordy(text)
}

/** Next to a vague name, an id or a hash is more likely than a secret, unless the name is a variable's or a URL's. */
function isGeneratedSecret({ name, strength, join, value, before }: Assignment): boolean {
  if (
    !looksGenerated(value.text) ||
    /[^\w+/=.%~:-]/.test(value.text) ||
    /^(?:SHA256:|sha\d+[-:]|[a-z_]+_[a-f\d]{12,64}$)/.test(value.text)
  )
    return false
  if (/(?:public|host|cache|idempotency|primary|ssh|gpg)[ -]$/i.test(before)) return false
  if (strength !== 'possible') return true
  if (join !== 'prose' && /[?&]$/.test(before)) return true
  if (/^sig(?:nature)?$/i.test(name) || /^[A-Z\d]+(?:_[A-Z\d]+){2,}$|^[a-z]+(?:-[a-z]+)+$/.test(value.text))
    return false
  if (
    /^[A-Z\d]+_[A-Z\d_]+$|sess(?:ion)?id|[a-z][-_]?(?:signature|key|salt)$/i.test(name) &&
    /[A-Z]{2}|sess|^x-/.test(name)
  )
    return true
  return (
    /^(?:[a-z]{2,8}[-_]){0,2}[\w+/=.%-]+$/.test(value.text) &&
    /[a-z]/.test(value.text) &&
    /[A-Z]/.test(value.text) &&
    !/^[\w.-]+\/[\w.-]+\/|^[\w-]+\.\w{2,4}$/.test(value.text)
  )
}

/** `token=access_token`, `--password PASSWORD`: the value is the name of a secret, as in code and usage lines. */
function repeatsName({ name, value }: Assignment): boolean {
  const { text, quoted } = value
  if (!/^[A-Za-z_][\w-]*$/.test(text)) return false
  if (/^[A-Z]+(?:_[A-Z]+\d?)+$/.test(text) || (name.startsWith('-') && /^[A-Z]+$/.test(text))) return true
  const [named, given] = [wordsOf(name), wordsOf(text)]
  if (named.endsWith(given) || (/^(?:current|new|confirm|x) /.test(given) && given.endsWith(named))) return true
  return (
    !quoted &&
    !/^[A-Z_\d]+$/.test(name) &&
    /^[a-z]+(?:\d\d)?(?:[A-Z_][A-Za-z]+\d{0,3})*[A-Z_][A-Za-z]+$/.test(text) &&
    isWordy(text)
  )
}

/** A bare word is a value in a shell or a configuration file. In a program it is a variable, in a sentence a word. */
function isLiteralWord({ join, value, before, after }: Assignment): boolean {
  if (join === 'tight') return !/^[,)]/.test(after)
  if (join === 'element') return true
  if (/[^ -~]/.test(value.text) || /(?:const|let|var) $/.test(before) || /^[A-Z][a-z]+[A-Z][A-Za-z]+$/.test(value.text))
    return false
  return /^(?:[ \t]*(?:\r?\n|\\n|$)| +#)/.test(after)
}
