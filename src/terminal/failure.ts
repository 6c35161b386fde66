import chalk from 'chalk'
import { Workspace } from '../governance/workspace.ts'
import { createRedactor, type Redactor } from '../redaction/redactor.ts'
import { CraikError, messageOf } from '../system/errors.ts'
import { requireRepo } from '../system/repo.ts'
import { jsonText, tell } from './output.ts'
import { nextStep, safe, wrap } from './text.ts'

/** The one place where an error becomes output and an exit code. */
export async function printFailure(thrown: unknown, json: boolean): Promise<void> {
  const error = asCraikError(thrown)
  const { code, exitCode } = error
  const { message, next } = (await redactorHere()).deep({ message: error.message, next: error.next })
  process.exitCode = exitCode
  if (json) process.stdout.write(`${jsonText({ error: { code, message, next } })}\n`)
  else tell(`${wrap(`${chalk.red('Error:')} ${safe(message)}`)}\n${nextStep(next)}`)
}

/** With the policy's own patterns, unless reading the policy is what failed. */
async function redactorHere(): Promise<Redactor> {
  try {
    return await new Workspace(requireRepo()).redactor()
  } catch {
    return createRedactor({})
  }
}

function asCraikError(thrown: unknown): CraikError {
  if (thrown instanceof CraikError) return thrown
  if (thrown instanceof Error && thrown.name === 'ExitPromptError') {
    return new CraikError('interrupted', 'Stopped at your request.', 'craik status')
  }
  return new CraikError('environment', messageOf(thrown), 'fix the cause, then run the command again')
}
