import { vendorOf } from './secretlint.ts'
import { endOf, lineBefore, matchAt, scan, spanAt, type Span } from './span.ts'
import { isMadeUp, isPlaceholder, isWordy, looksGenerated } from './values.ts'

/** How each vendor's tokens start. Lengths change, and logs cut tokens short, so any random tail counts. */
const PREFIXES: Record<string, string> = {
  github: 'gh[pousr]_|github_pat_',
  gitlab: 'gl(?:pat|dt|rt|ptt|cbt|soat|oas|ft|agent)-|GR1348941',
  'api-key': 'sk-|[sr]k_(?:live|test|prod)_|sk_|whsec_',
  slack: String.raw`xox[a-z](?:\.xox[a-z])?-|xapp-`,
  aws: 'A[KS]IA(?=[A-Z\\d]{16}(?![A-Za-z\\d]))|ABSK|IQoJb3JpZ2lu|FwoGZXIvYXdz',
  google: String.raw`AIza|ya29\.|GOCSPX-|1//0`,
  registry: 'npm_|pypi-|rubygems_|dckr_(?:pat|oat)_|oy2(?=[a-z\\d]{43})|AKCp|cmVmdGtu',
  'model-host': 'hf_|r8_|gsk_|xai-|pplx-|nvapi-|lsv2_|pcsk_|tvly-|csk-',
  cloud: String.raw`do[opr]_v1_|dapi(?=[a-f\d]{32})|hv[sbr]\.|dp\.(?:pt|st|ct|sa)\.|sbp_|sb_secret_|nfp_|fo1_|fm2_|pscale_(?:tkn|pw|oauth)_|tskey-|pul-|rnd_|HRKU-|LTAI|vc[pk]_`,
  service: String.raw`SG\.|shp(?:at|ca|pa|ss)_|lin_(?:api|oauth)_|ops_|ntn_|secret_(?=[A-Za-z\d]{43})|figd_|PMAK-|ATATT|ATBB|sntry[su]_|gl(?:sa|c)_|NRAK-|sq0(?:atp|csp)-|xkeysib-|sq[upa]_|CCIPAT_|bkua_|ph[x]_|key-(?=[a-f\d]{32}\b)|SK(?=[a-f\d]{32}\b)|EAA(?=[A-Za-z\d]{60})|pat-(?:na|eu)\d-`,
  age: 'AGE-SECRET-KEY-1',
  jwt: String.raw`eyJ(?=[\w-]{8,600}\.[\w.-]{8})`,
}
// A token glued to a word is still a token, where the prefix is one that no word ends in.
const PREFIXED = new RegExp(
  String.raw`(?:\b|(?<=_|\\[nrt]))(?:${Object.values(PREFIXES).join('|')})|gh[pousr]_|github_pat_|sk-ant-|xox[bp]-`,
  'g',
)
const JUDGED_TAIL = /[\w-]{10,160}/y
const TAIL = /[\w-]*(?:[.+/=~][\w+/=-]{6,}){0,8}={0,2}/y
const PLAIN_TAIL = /[\w-]*/y
const HAS_PARTS = /^(?:eyJ|SG\.|ya29|hv|dp\.|ops_|ABSK|IQoJ|FwoG|sntry|glc_|glpat|fm2_|ATATT|xox)/
let vendors: [string, RegExp][] | undefined

function prefixed(text: string, match: RegExpExecArray): Span | undefined {
  const [prefix] = match
  const tail = matchAt(
    prefix === 'dp.st.' || prefix === 'eyJ' ? /[\w.-]{10,160}/y : JUDGED_TAIL,
    text,
    endOf(match),
  )?.[0]
  if (!tail || !/^.{0,40}[A-Za-z\d]{8}/.test(tail) || isPlaceholder(tail) || /^[a-z_]{4,16}\d*$/.test(tail))
    return undefined
  const random = tail.replace(/^(?:[a-z]{2,8}\d{0,2}[-_.]){1,3}/, '')
  const hasRandomRun =
    /[A-Za-z\d]{10}/.test(tail) &&
    /\d|[a-z][A-Z]|^[A-Z]+$/.test(random) &&
    (!isWordy(random) || /(?=[A-Za-z]*\d)[A-Za-z\d]{20}/.test(random))
  if (
    !hasRandomRun &&
    !looksGenerated(random, 20) &&
    !(tail.length >= 16 && vendorOf(prefix + tail) && !/[a-z]{3}[-_][a-z]{3}/.test(tail))
  )
    return undefined
  // Inside base64, such as an image or an integrity hash, every short prefix turns up by chance.
  if (
    /[A-Za-z\d+/_-]{24}[+/_-]$|[+]$/.test(lineBefore(text, match.index, 25)) &&
    /^[A-Za-z\d]{1,4}$/.test(prefix) &&
    prefix !== 'eyJ' &&
    prefix !== 'AKIA'
  )
    return undefined
  const token = prefix + matchAt(HAS_PARTS.test(prefix) ? TAIL : PLAIN_TAIL, text, endOf(match))![0]
  return { ...spanAt(match.index, token, 'token'), rule: ruleOf(token, random) }
}

/** A whole token of a known vendor, as opposed to a stub or an example. */
function ruleOf(token: string, random: string): string | undefined {
  const start = token.slice(0, 2048)
  const exact = vendorOf(start)
  if (exact && (exact !== 'slack' || !isMadeUp(start))) return exact
  if (token.length < 28 || isMadeUp(random) || isSampleJwt(start)) return undefined
  vendors ??= Object.entries(PREFIXES).map(([vendor, source]) => [vendor, new RegExp(`^(?:${source})`)])
  return vendors.find(([, pattern]) => pattern.test(start))?.[0]
}

function isSampleJwt(token: string): boolean {
  if (!token.startsWith('eyJ')) return false
  const [, claims = '', signature = ''] = token.split('.')
  return signature.length < 20 || /1234567890|John Doe|example|demo/.test(Buffer.from(claims, 'base64url').toString())
}

/** Tokens known by their form, or by the URL that they end. The last group that matched is the secret. */
const FORMS: [rule: string, hint: string, form: RegExp][] = [
  ['slack', 'hooks.slack.com', /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/g],
  ['discord', '/api/webhooks/', /\/api\/webhooks\/\d{1,24}\/([\w-]{20,})/g],
  ['teams', '.office.com/webhook', /\.office\.com\/webhook(?:b2)?\/([\w@/-]{40,})/g],
  ['zapier', 'hooks.zapier.com', /hooks\.zapier\.com\/hooks\/catch\/([\w/]{10,})/g],
  ['telegram', ':AA', /(?<!\d)(\d{8,10}:AA[\w-]{30,})/g],
  ['terraform', '.atlasv1.', /\b(\w{14}\.atlasv1\.[\w=-]{40,})/g],
  ['azure', 'Q~', /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,})/g],
  ['mailchimp', '-us', /\b([a-f\d]{32}-us\d\d?)\b/g],
  ['password-hash', '$', /(\$(?:2[aby]\$\d\d|argon2i?d?|apr1|[156y])\$(?=[^$]{0,40}\$|[\w./]{53})[\w./+$=,]{20,})/g],
]

export function findTokens(text: string): Span[] {
  const formed = FORMS.filter(([, hint]) => text.includes(hint)).flatMap(([rule, , form]) =>
    scan(text, form, (match) => {
      const token = match[1]!
      const span = spanAt(endOf(match) - token.length, token, 'token')
      return !isPlaceholder(token) && { ...span, rule: isMadeUp(token) || rule === 'password-hash' ? undefined : rule }
    }),
  )
  return [...scan(text, PREFIXED, (match) => prefixed(text, match)), ...formed]
}

const LONG_RUN = /(?<![\w+/.-])[\w+/.-]{32,}={0,2}/g
const EXPLAINED =
  /(?:sha\d*|md5|h1|hash|digest|sum|integrity|etag|fingerprint|id|ids|cid|nonce|challenge|cursor|page_?token|next\w*|continuation\w*|base64|b64|commit|address|pub\w*(?: key)?|ssh-\w+|nistp\d+|openssh\.com|signature|request|trace)\W{0,6}$|[@#?&%:~\\]$|[?&][\w-]+=$/i

/** A random string that nothing explains, as an AWS secret key or an unknown vendor's token stands in a sentence. */
export function findUnnamedTokens(text: string): Span[] {
  return scan(text, LONG_RUN, ({ 0: whole, index }) => {
    if (whole.length > 128 || !/[A-Z].*[A-Z].*[A-Z]/.test(whole)) return
    const run = whole.replace(/\.+$/, '')
    const isDiscord = /^[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}$/.test(run)
    if (
      !isDiscord &&
      /[.=]|^(?:sha\d+-|AAAA|Qm|U1NIU0lH|MI[IG]|0x|\/)|^[a-z]{2,8}[-_][A-Za-z\d]{20,31}$|^(?:msg|req|resp|call|toolu|chatcmpl|pk|cs|pi)[-_]/.test(
        run,
      )
    )
      return
    if (!/\d/.test(run) || (run.match(/[a-z][A-Z]/g) ?? []).length < 3 || /(?:^|[/_-])[a-z]{4,}[/_-].*[/_-]/.test(run))
      return
    if (!looksGenerated(run) || isPlaceholder(run) || EXPLAINED.test(lineBefore(text, index, 40))) return
    // A line of nothing else, as wide as PEM writes it, is part of a certificate or a signature.
    if ([60, 64, 70, 76].includes(run.length) && /^\s*$/.test(lineBefore(text, index, 40))) return
    if (/[A-Za-z\d+/]{60}\r?\n[ \t]*$/.test(text.slice(Math.max(0, index - 80), index))) return
    return !/^[\t\n -~]+$/.test(Buffer.from(run, 'base64').toString('latin1')) && spanAt(index, run, 'token')
  })
}
