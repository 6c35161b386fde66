// What stands before an `@`: a password in a URL, or the owner of a mailbox.
import { emailAddress } from 'redact-pii/lib/built-ins/simple-regexp-patterns.js'
import { endOf, lineBefore, matchAt, scan, spanAt, type Span } from './span.ts'
import { isPlaceholder, looksChosen, looksGenerated } from './values.ts'

// A password may hold `@`, `/` or `#` unescaped, so it runs to the last `@` that a host follows. A port is no password.
const USER_INFO =
  /:(?:\\?\/){2}(?:([^\s:/"'<>\\]{0,128}:)(?!\d{1,5}(?:[/?#,]|\\\/))((?:(?!:\/\/)[^\s"]){1,256})|([\w.~%+-]{16,256}))@(?=[\w[${<%/-])/g
const DRIVER_LOGIN = /@(?=tcp\(|unix\(|\/\/)(?<=(?:\w:|oracle:\w{3,4}:\w{1,30}\/)([^\s:/"'\]]{1,128})@)/g

const BARE_LOGIN =
  /@(?=[a-z\d][\w-]{0,63}[.:]\w)(?<=(?:^|[\s="'])(?!mailto|sips?:|xmpp|acct|e?mail|from:|to:|cc:|user:|npm:|\w+:v?\d+\.)[a-z][\w.-]{0,40}:([^\s:/"'\]@]{6,64})@)/gi

export function findUrlCredentials(text: string): Span[] {
  if (!text.includes('@')) return []
  const inUrls = scan(text, USER_INFO, (match) => {
    const [whole, user, given, token = ''] = match
    const start = match.index + whole.length - 1 - (given ?? token).length
    if (given === undefined) return looksGenerated(token) && !isPlaceholder(token) && spanAt(start, token, 'credential')
    const password = /^[^@]*(?=@[\w-]+(?:\.[\w-]+)+(?::\d+)?[/?])/.exec(given)?.[0] ?? given
    if (looksGenerated(user!.slice(0, -1), 20) && !isPlaceholder(user!)) {
      return spanAt(start - user!.length, user + password, 'credential')
    }
    return !user!.startsWith('[') && isPassword(password) && spanAt(start, password, 'credential')
  })
  const inDrivers = scan(text, DRIVER_LOGIN, ({ index, 1: password = '' }) => {
    return isPassword(password) && spanAt(index - password.length, password, 'credential')
  })
  const withoutScheme = scan(text, BARE_LOGIN, ({ index, 1: password = '' }) => {
    return isPassword(password) && looksChosen(password) && spanAt(index - password.length, password, 'credential')
  })
  return [...inUrls, ...inDrivers, ...withoutScheme]
}

function isPassword(value: string): boolean {
  return (
    !isPlaceholder(value) && !/^(?:pass|password|passwd|pwd|token|[A-Z]+(?:_[A-Z]+)+|PASS(?:WORD)?|TOKEN)$/.test(value)
  )
}

const LETTER = String.raw`A-Za-z\u00C0-\u024F\u0370-\u052F`
const DOMAIN = new RegExp(String.raw`@(?:[${LETTER}\d-]{1,63}\.){1,8}[${LETTER}]{2,24}(?![A-Za-z\d])`, 'g')
const MAILBOX = new RegExp(String.raw`(?<=((?:(?!(?<=\\)[nrt])[${LETTER}\d_.+-]|(?<=[a-z])['%](?=[a-z])){1,64}))`, 'iy')
// Image densities, systemd units, SSH algorithms and branches of a package.
const NOT_A_DOMAIN =
  /\.(?:png|jpe?g|gif|webp|svg|avif|[cm]?js|tsx?|css|json|ya?ml|patch|tgz|gz|service|socket|timer|slice|target)$|^@(?:openssh\.com|libssh\.org)$|^@v?\d+\.\d/

export function findEmails(text: string): Span[] {
  return scan(text, DOMAIN, (match) => {
    const [domain] = match
    const mailbox = matchAt(MAILBOX, text, match.index)?.[1]?.replace(/^[.+-]+/, '')
    if (!mailbox || mailbox === 'git' || NOT_A_DOMAIN.test(domain)) return
    const start = match.index - mailbox.length
    const after = text.slice(endOf(match), endOf(match) + 40)
    const isRemote = /^(?::[~/]|:[\w.-]+\/|\()/.test(after) || /:\/\/(?:[^\s/]*:)?$/.test(lineBefore(text, start, 80))
    // redact-pii knows ASCII addresses only.
    const ascii = (mailbox + domain).replaceAll(/[^\w.+@]/g, 'a')
    return !isRemote && ascii.match(emailAddress)?.[0] === ascii && spanAt(start, mailbox + domain, 'email')
  })
}
