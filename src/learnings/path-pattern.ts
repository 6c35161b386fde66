import picomatch from 'picomatch'

/**
 * As in .gitignore, a pattern with no slash matches at any depth, and a folder stands for all that is in it. Letter
 * case is ignored, so that every file system agrees.
 */
export function patternRegex(pattern: string): RegExp {
  // Routes such as app/(shop)/[id] have brackets in their names.
  const glob = pattern.replace(/\/+$/, '').replaceAll(/[()|+"]/g, String.raw`\$&`)
  const anchored = pattern.includes('/') && glob ? glob : `**/${glob}`
  const options = { dot: true, noextglob: true, nonegate: true, windows: false }
  const sources = [anchored, `${anchored}/**`].map((each) => picomatch.makeRe(each, options).source)
  return new RegExp(sources.join('|'), 'i')
}

/** Tells whether a pattern matches any of these paths, which are relative to the root and have forward slashes. */
export function matcherFor(paths: string[]): (pattern: string) => boolean {
  const folded = paths.map((path) => path.normalize().toLowerCase()).toSorted()
  const known = new Map<string, boolean>()
  return (pattern) => {
    if (!known.has(pattern)) {
      const start = literalStart(pattern)
      const near = folded.slice(firstFrom(folded, start), firstFrom(folded, `${start}\uFFFF`))
      const regex = near.length > 0 ? patternRegex(pattern) : undefined
      known.set(
        pattern,
        near.some((path) => regex?.test(path)),
      )
    }
    return known.get(pattern)!
  }
}

/** What every match starts with, in lower case. Compiling a pattern costs far more than comparing this. */
export function literalStart(pattern: string): string {
  return pattern.includes('/') ? pattern.replace(/\/*(?:[*?[{].*)?$/, '').toLowerCase() : ''
}

function firstFrom(sorted: string[], text: string): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (sorted[middle]! < text) low = middle + 1
    else high = middle
  }
  return low
}
