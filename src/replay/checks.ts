import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { runInNewContext } from 'node:vm'
import { pathWithin } from '../system/repo.ts'
import type { Check } from './fixtures.ts'
import { runProcess, type Launch } from './process.ts'

const MATCH_TIMEOUT_MS = 2000

/** Why the check fails, or `undefined` if it holds. `run` is where the answer was made, with it as `input`. */
export async function failedCheck({ type, value }: Check, run: Omit<Launch, 'command'>): Promise<string | undefined> {
  const answer = run.input.replaceAll('\r\n', '\n')
  switch (type) {
    case 'contains':
      return answer.includes(value) ? undefined : `the answer lacks "${value}"`
    case 'not-contains':
      return answer.includes(value) ? `the answer contains "${value}"` : undefined
    case 'matches':
      return matches(value, answer.trimEnd()) ? undefined : `the answer does not match /${value}/`
    case 'file-exists': {
      const path = resolve(run.cwd, value)
      return pathWithin(run.cwd, path) !== undefined && existsSync(path) ? undefined : `${value} was not written`
    }
    case 'command': {
      const { code, fault, stdout, stderr } = await runProcess({ ...run, command: value })
      const said = (stderr.trim() || stdout.trim()).split('\n').at(-1)
      return code === 0 && !fault ? undefined : `"${value}" ${fault ?? `exited with ${code}`}${said ? `: ${said}` : ''}`
    }
  }
}

/** A pattern that backtracks for ever can be stopped only from outside its context. */
function matches(pattern: string, answer: string): boolean {
  return runInNewContext(
    'pattern.test(answer)',
    { pattern: new RegExp(pattern), answer },
    { timeout: MATCH_TIMEOUT_MS },
  )
}
