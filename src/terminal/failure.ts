import chalk from 'chalk'
import { CraikError, messageOf } from '../system/errors.ts'
import { jsonText, tell } from './output.ts'
import { nextStep, safe, wrap } from './text.ts'

/** The one place where an error becomes output and an exit code. */
export async function printFailure(thrown: unknown, json: boolean): Promise<void> {
  const { code, exitCode, message, next } = asCraikError(thrown)
  process.exitCode = exitCode
  if (json) process.stdout.write(`${jsonText({ error: { code, message, next } })}\n`)
  else tell(`${wrap(`${chalk.red('Error:')} ${safe(message)}`)}\n${nextStep(next)}`)
}

function asCraikError(thrown: unknown): CraikError {
  if (thrown instanceof CraikError) return thrown
  if (thrown instanceof Error && thrown.name === 'ExitPromptError') {
    return new CraikError('interrupted', 'Stopped at your request.', 'craik status')
  }
  return new CraikError('environment', messageOf(thrown), 'fix the cause, then run the command again')
}
