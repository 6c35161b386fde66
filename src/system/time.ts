const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/i

/** A date or a time in ISO 8601 form, spelled as craik stores it. */
export function isoTime(text: string): string | undefined {
  const [written = '', day] = ISO_TIME.exec(text.trim()) ?? []
  const date = new Date(written.toUpperCase().replace(' ', 'T'))
  // JavaScript would read 30 February as a day in March.
  return date.toJSON() && day && new Date(day).toJSON()?.startsWith(day) ? date.toISOString() : undefined
}
