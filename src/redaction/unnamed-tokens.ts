// A random string that nothing explains, as an AWS secret key or an unknown vendor's token stands in a sentence.
// Hashes and UUIDs are of one letter case, so only strings of both are looked at.
import { lineBefore, onLinesWith, scan, spanAt } from './span.ts'
import { isPlaceholder, looksGenerated } from './values.ts'

const LONG_RUN = /(?<![\w+/.-])[\w+/.-]{32,}={0,2}/g
const LONGEST = 200
const EXPLAINED =
  /(?:sha\d*|md5|h1|hash|digest|sum|integrity|etag|fingerprint|id|ids|cid|nonce|challenge|cursor|page_?token|next\w*|continuation\w*|base64|b64|commit|address|pub\w*(?: key)?|ssh-\w+|nistp\d+|openssh\.com|signature|request|trace)\W{0,6}$|[@#?&%:~\\]$|[?&][\w-]+=$/i
// Padded base64, file names, integrity hashes, public keys, signatures, certificates and the ids of API objects.
const KNOWN_FORM =
  /[.=]|^(?:sha\d+-|AAAA|Qm|U1NIU0lH|MI[IG]|0x|\/)|^[a-z]{2,8}[-_][A-Za-z\d]{20,31}$|^(?:msg|req|resp|call|toolu|chatcmpl|pk|cs|pi)[-_]/
const PATH = /(?:^|[/_-])[a-z]{4,}[/_-].*[/_-]/
const DISCORD_TOKEN = /^[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}$/
const PEM_WIDTHS = [60, 64, 70, 76]

export const findUnnamedTokens = onLinesWith(/[a-z][A-Z][\w+/.-]{0,24}\d/g, (line) =>
  scan(line, LONG_RUN, ({ 0: whole, index }) => {
    if (whole.length > LONGEST) return
    const run = whole.replace(/\.+$/, '')
    return isRandom(run) && !isExplained(run, lineBefore(line, index, 40)) && spanAt(index, run, 'token')
  }),
)

function isRandom(run: string): boolean {
  const humps = run.match(/[a-z][A-Z]/g)?.length ?? 0
  return humps >= 3 && /\d/.test(run) && looksGenerated(run) && !PATH.test(run) && !isPlaceholder(run)
}

function isExplained(run: string, before: string): boolean {
  if (EXPLAINED.test(before) || (KNOWN_FORM.test(run) && !DISCORD_TOKEN.test(run))) return true
  const isLineOfCertificate = PEM_WIDTHS.includes(run.length) && before.trim() === ''
  const isEncodedText = /^[\t\n -~]+$/.test(Buffer.from(run, 'base64').toString('latin1'))
  return isLineOfCertificate || isEncodedText
}
