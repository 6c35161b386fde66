import chalk from 'chalk'

const GOOD = new Set(['active', 'approved', 'applied', 'ready', 'improved', 'held'])
const BAD = new Set([
  'denied',
  'rejected',
  'regressed',
  'error',
  'invalid',
  'edited',
  'unadopted',
  'missing',
  'forked',
  'ungovernable',
  'damaged',
])
const WAITING = new Set(['pending', 'inconclusive', 'proposed', 'inferred', 'expired'])

/** A status word in the colour that it has everywhere. */
export function coloured(status: string): string {
  if (GOOD.has(status)) return chalk.green(status)
  if (BAD.has(status)) return chalk.red(status)
  return WAITING.has(status) ? chalk.yellow(status) : chalk.dim(status)
}

export function mark(ok: boolean): string {
  return ok ? chalk.green('✓') : chalk.red('✗')
}
