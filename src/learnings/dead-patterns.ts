import { existsSync, readdirSync } from 'node:fs'
import { gitRecordsMeanwhile } from '../system/git.ts'
import { openIndex, saveCache } from '../system/local-store.ts'
import type { Repo } from '../system/repo.ts'

/** The patterns that match no file. One match of each is remembered, and spares the search for as long as it exists. */
export async function deadPatterns(repo: Repo, patterns: string[]): Promise<Set<string>> {
  if (patterns.length === 0) return new Set()
  const cache = await openIndex<[pattern: string, file: string][]>(repo, 'pattern-matches', [])
  const exists = (file: string): boolean => existsSync(`${repo.root}/${file}`)
  const matched = new Map(cache.data.filter(([, file]) => exists(file)))
  const unsure = patterns.filter((pattern) => !matched.has(pattern))
  const files = await filesNear(repo, unsure)
  if (files.length === 0) return new Set(unsure)

  // git's index still lists a file that has been deleted.
  const firstMatch = (await import('./path-pattern.ts')).finderAmong(files, exists)
  const found = unsure.filter(firstMatch)
  cache.data = [...matched, ...found.map((pattern): [string, string] => [pattern, firstMatch(pattern)!])]
  if (found.length > 0) await saveCache(cache)
  return new Set(unsure.filter((pattern) => !firstMatch(pattern)))
}

/** Only the top folders that the patterns name are listed, if each names one. */
async function filesNear(repo: Repo, patterns: string[]): Promise<string[]> {
  const tops = new Set(patterns.map((pattern) => /^([\w.-]+)\//.exec(pattern)?.[1]?.toLowerCase()))
  const named = readdirSync(repo.root).filter((name) => tops.has(name.toLowerCase()))
  const places = tops.has(undefined) ? [':!.craik'] : named.map((name) => `:(literal)${name}`)
  if (places.length === 0) return []
  return gitRecordsMeanwhile(repo, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...places])
}
