import { endOf, onLinesWith, scan, spanAt } from './span.ts'
import { isMadeUp, isPlaceholder } from './values.ts'

/** Tokens known by their form, or by the URL that they end. The group is the secret. */
const FORMS: [rule: string, hint: string, form: RegExp][] = [
  ['slack', 'hooks', /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/g],
  ['discord', 'hooks', /\/api\/webhooks\/\d{1,24}\/([\w-]{20,})/g],
  ['teams', 'webhook', /\.office\.com\/webhook(?:b2)?\/([\w@/-]{40,})/g],
  ['zapier', 'hooks', /hooks\.zapier\.com\/hooks\/catch\/([\w/]{10,})/g],
  ['telegram', ':AA', /(?<!\d)(\d{8,10}:AA[\w-]{30,})/g],
  ['terraform', 'atlasv1', /\b(\w{14}\.atlasv1\.[\w=-]{40,})/g],
  ['azure', String.raw`\dQ~`, /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,})/g],
  ['twilio', 'AC[a-f0-9]', /\bAC[a-f\d]{32}:([a-f\d]{32})/g],
  ['mailchimp', String.raw`-us\d`, /\b([a-f\d]{32}-us\d\d?)\b/g],
  [
    'password-hash',
    String.raw`\$[\da][\w$]`,
    /(\$(?:2[aby]\$\d\d|argon2i?d?|apr1|[156y])\$(?=[^$]{0,40}\$|[\w./]{53})[\w./+$=,]{20,})/g,
  ],
]

export const findTokenForms = onLinesWith(new RegExp(FORMS.map(([, hint]) => hint).join('|'), 'g'), (line) =>
  FORMS.flatMap(([rule, , form]) =>
    scan(line, form, (match) => {
      const token = match[1]!
      const span = spanAt(endOf(match) - token.length, token, 'token')
      return !isPlaceholder(token) && { ...span, rule: isMadeUp(token) || rule === 'password-hash' ? undefined : rule }
    }),
  ),
)
