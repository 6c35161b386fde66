import { sha256 } from '../system/hash.ts'

export interface FoundSecret {
  rule: string
  line: number
  /** A short stable hash of the hit, by which a person clears a false one. */
  fingerprint: string
}

export const TOKEN =
  /\b(?:gh[pousr]_[A-Za-z0-9]{36}|sk-ant-[\w-]{32,}|AKIA[A-Z2-7]{16}|xox[abp]-\d[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[\w+/=\s]{40,}/g

export function findSecrets(text: string): FoundSecret[] {
  return [...text.matchAll(TOKEN)].map((match) => ({
    rule: 'token',
    line: text.slice(0, match.index).split('\n').length,
    fingerprint: sha256(match[0]).slice(0, 12),
  }))
}
