import { appendFileSync, closeSync, fstatSync, fsyncSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { unlessMissing } from '../system/errors.ts'
import { sha256 } from '../system/hash.ts'
import { localFolder, mainCheckout, type Repo } from '../system/repo.ts'
import { compareText, decode } from '../system/text.ts'
import { OUTCOMES, type TelemetryRecord } from './record.ts'

const FOLDER = 'telemetry'
const EXTENSION = '.jsonl'
// Lower case only, since file systems may fold case, and none of the device names that Windows keeps.
const PLAIN_NAME = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,63}$/

export function telemetryFolder(repo: Repo): string {
  return join(mainCheckout(repo).local, FOLDER)
}

export function logName(skill: string): string {
  if (PLAIN_NAME.test(skill)) return skill + EXTENSION
  return `${skill.replaceAll(/[^A-Za-z0-9]+/g, '-').slice(0, 40)}~${sha256(skill).slice(0, 16)}${EXTENSION}`
}

export function logNames(repo: Repo): string[] {
  return (unlessMissing(() => readdirSync(telemetryFolder(repo))) ?? []).filter((name) => name.endsWith(EXTENSION))
}

/** Stores records, redacted, and gives them as stored. */
export async function appendTelemetry(
  repo: Repo,
  records: TelemetryRecord[],
  redactor: { deep<T>(value: T): T | Promise<T> },
): Promise<TelemetryRecord[]> {
  const redacted = await redactor.deep(records)
  const lines = new Map<string, string>()
  for (const record of redacted) lines.set(record.skill, `${lines.get(record.skill) ?? ''}${JSON.stringify(record)}\n`)
  for (const [skill, text] of lines) appendLines(join(localFolder(mainCheckout(repo), FOLDER), logName(skill)), text)
  return redacted
}

/** One write in append mode, which the system never interleaves with another's, so writers need no lock. */
function appendLines(path: string, lines: string): void {
  const file = openSync(path, 'a+')
  try {
    const last = Buffer.from('\n')
    readSync(file, last, 0, 1, Math.max(fstatSync(file).size - 1, 0))
    // A crash may have torn the last line, which must not swallow this one.
    appendFileSync(file, last.toString() === '\n' ? lines : `\n${lines}`)
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

/** A skill's records, oldest first. */
export function readTelemetry(repo: Repo, skill: string): TelemetryRecord[] {
  return readLog(join(telemetryFolder(repo), logName(skill)))
}

export function readLog(path: string): TelemetryRecord[] {
  const records = parseRecords(unlessMissing(() => readFileSync(path)) ?? Buffer.alloc(0))
  const newest = new Map(records.map((record) => [record.id, record]))
  return [...newest.values()].toSorted((a, b) => compareText(a.time, b.time))
}

/** The whole records among these lines. */
export function parseRecords(bytes: Buffer): TelemetryRecord[] {
  return decode(bytes)
    .split('\n')
    .flatMap((line) => {
      try {
        const record = line ? (JSON.parse(line) as TelemetryRecord) : undefined
        return record && isRecord(record) ? [record] : []
      } catch {
        return []
      }
    })
}

function isRecord({ format, id, skill, time, outcome, signals }: TelemetryRecord): boolean {
  const named = typeof id === 'string' && typeof skill === 'string' && typeof time === 'string'
  return format === 1 && named && OUTCOMES.includes(outcome) && Array.isArray(signals)
}

/** Every skill that has a log. */
export function telemetrySkills(repo: Repo): string[] {
  return logNames(repo)
    .flatMap((name) => {
      const plain = name.slice(0, -EXTENSION.length)
      return PLAIN_NAME.test(plain) ? plain : (readLog(join(telemetryFolder(repo), name))[0]?.skill ?? [])
    })
    .toSorted(compareText)
}
