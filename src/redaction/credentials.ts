import { findUrlCredentials } from './addresses.ts'
import { findAssignments } from './assignments.ts'
import { findCommandLines } from './command-lines.ts'
import { findHeaders } from './headers.ts'
import { findPrivateKeys } from './private-keys.ts'
import type { Span } from './span.ts'
import { findTokenForms } from './token-forms.ts'
import { findTokens } from './tokens.ts'

const FINDERS = [
  findPrivateKeys,
  findTokens,
  findTokenForms,
  findUrlCredentials,
  findHeaders,
  findCommandLines,
  findAssignments,
]

/** Whatever would let a reader in somewhere. Of two that take the same text, the earlier one names it. */
export function findCredentials(text: string): Span[] {
  return FINDERS.flatMap((find) => find(text))
}
