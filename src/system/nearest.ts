import { closest, distance } from 'fastest-levenshtein'

/** The name that was probably meant, if the typed one is only a slip away from it. */
export function nearest(typed: string, names: string[]): string | undefined {
  const name = closest(typed, names) as string | undefined
  return name !== undefined && distance(typed, name) <= Math.min(3, typed.length / 2) ? name : undefined
}
