/**
 * How strongly a name says that its value is secret. Any value of a `password` or a `secret` is, though only a password
 * may be a short one. A `likely` one must not be a plain word, and a `possible` one must look generated.
 */
export type Strength = 'password' | 'secret' | 'likely' | 'possible'

const FOREIGN_PASSWORD =
  'passwort|kennwort|wachtwoord|mot de passe|contrase[nñ]a|senha|hasło|lösenord|şifre|пароль|密码|密碼|密钥|口令|パスワード|비밀번호'

/** A part of every name that `strengthOf` knows. */
export const NAME_HINT = `pass|pw|secret|token|key|auth|cred|sess|sig|bearer|jwt|psk|salt|mnemonic|phrase|(?:pat|pin|otp|sid|code)(?![a-z])|${FOREIGN_PASSWORD}`

const QUALIFIER =
  /(?: (?:\d+|v\d|prod|production|dev|staging|test|live|old|new|value|plain|raw|str|string|b64|base|hex|data|confirm|confirmation))+$/
const HARMLESS =
  /(?:^| )(?:no|not|has|is|public|pub|publishable|cache|idempotency|partition|sort|primary key$|foreign|page|next|cursor|continuation|pagination|max|min|num|design|host key$)(?: |$)| (?:id|ids|name|file|path|dir|url|uri|count|hash|digest|sha|fingerprint|type|ref|arn|prefix|length|env|var)$/
const STRENGTHS: [RegExp, Strength][] = [
  [/(?:pass ?word|passwd|pass ?phrase|passcode|mnemonic|(?:seed|recovery) phrase|(?:^| )(?:pwd|pw))$/, 'password'],
  [/(?:db|ssh|store|key|require|smtp|mail|admin|root|user|mysql|redis|ftp|proxy) ?pass$|masterauth$/, 'password'],
  [
    /(?:api|access|secret|private|signing|encryption|master|account|licen[cs]e|subscription|app|auth|shared) ?key$/,
    'secret',
  ],
  [/(?:api|access|auth|refresh|session|bearer|bot|private|security) ?token$|.secret$|(?:^| )psk$/, 'secret'],
  [new RegExp(`(?:token|secret|credentials?|(?:^| )(?:pass|auth|creds?|jwt|pat)|${FOREIGN_PASSWORD})$`), 'likely'],
  [/(?:key|token|secret|password|sess|session|sessid|salt|signature)s?(?: |$)|(?:^| )(?:bearer|sig|sid)$/, 'possible'],
]

export function wordsOf(name: string): string {
  return name
    .replaceAll(/(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]|\d)|[-_.]+/g, ' ')
    .trim()
    .toLowerCase()
}

function classify(name: string): Strength | undefined {
  const words = wordsOf(name).replace(QUALIFIER, '')
  if (/(?:^| )(?:pin|otp|(?:pin|otp|recovery|backup|verification) code)$/.test(words)) return 'password'
  if (/^(?:jsessionid|sessionid|asp net session id)$/.test(words)) return 'possible'
  if (HARMLESS.test(words)) return undefined
  const strength = STRENGTHS.find(([pattern]) => pattern.test(words))?.[1]
  // An environment variable is set, never computed or described.
  return strength === 'likely' && /^[A-Z\d]+_[A-Z\d_]+$/.test(name) ? 'secret' : strength
}

const REMEMBERED_NAMES = 2000
const known = new Map<string, Strength | undefined>()

export function strengthOf(name: string): Strength | undefined {
  if (known.size > REMEMBERED_NAMES) known.clear()
  if (!known.has(name)) known.set(name, classify(name))
  return known.get(name)
}
