import type { Usage } from './types.ts'

const MEASURES = ['ms', 'inputTokens', 'outputTokens', 'costUsd'] as const

/** A measure that no part reports stays absent, since unknown is not free. */
export function sumUsage(parts: (Partial<Usage> | undefined)[]): Usage {
  const total: Usage = { ms: 0 }
  for (const part of parts) {
    for (const measure of MEASURES) {
      const amount = part?.[measure]
      if (amount !== undefined) total[measure] = Number(((total[measure] ?? 0) + amount).toFixed(6))
    }
  }
  return total
}
