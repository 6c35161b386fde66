import { URL_CREDENTIALS } from './addresses.ts'
import { ASSIGNMENTS } from './assignments.ts'
import { COMMAND_LINES } from './command-lines.ts'
import { undisguised } from './disguises.ts'
import { HEADERS } from './headers.ts'
import { PASSWORDS } from './passwords.ts'
import { PRIVATE_KEYS } from './private-keys.ts'
import type { Rule } from './rule.ts'
import type { Finder } from './span.ts'
import { TOKEN_FORMS } from './token-forms.ts'
import { TOKENS } from './tokens.ts'

/** Whatever would let a reader in somewhere. Of two that take the same text, the earlier one names it. */
export const CREDENTIALS: Rule[] = [
  ...PRIVATE_KEYS,
  TOKENS,
  TOKEN_FORMS,
  ...URL_CREDENTIALS,
  HEADERS,
  ...COMMAND_LINES,
  ASSIGNMENTS,
  ...PASSWORDS,
]

export const findCredentials: Finder = undisguised(CREDENTIALS)
