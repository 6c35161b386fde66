import chalk from 'chalk'
import { plural } from '../../system/text.ts'
import type { Answer } from '../command.ts'
import { nextStep } from '../text.ts'

interface List<T> {
  items: T[]
  /** How many there are, if `items` is not all of them. */
  total?: number
  limit?: number
  head: string[]
  /** Cells must be `safe`. */
  row: (item: T) => string[]
  /** What an empty list says, and the command that fills it. */
  empty: [message: string, next: string]
  next?: string
  /** How many files were left out because they do not verify. */
  damaged?: number
}

/** Every list is `{items, total}` for scripts, and a table for people. */
export function listAnswer<T>({
  items: all,
  total = all.length,
  limit,
  head,
  row,
  empty,
  next,
  damaged,
}: List<T>): Answer {
  const items = all.slice(0, limit)
  const text = async (): Promise<string> => {
    if (items.length === 0) return `${empty[0]}\n${nextStep(empty[1])}`
    const { table } = await import('../table.ts')
    const more = total > items.length && moreWithLimit(items.length, total)
    return [table(head, items.map(row)), more, next && `\n${nextStep(next)}`].filter(Boolean).join('\n')
  }
  if (!damaged) return { json: { items, total }, text }
  const warning = `${chalk.red(`Left out: ${plural(damaged, 'edited or unreadable file')}.`)}\n${nextStep('craik verify')}`
  return { json: { items, total, damaged }, text: async () => `${await text()}\n\n${warning}`, exitCode: 3 }
}

export function moreWithLimit(shown: number, total: number): string {
  return chalk.dim(`${shown} of ${total}. See more with --limit.`)
}
