import { dirname } from 'node:path'
import { Config, Help } from '@oclif/core'
import { commands } from 'craik:commands'
import { distance } from 'fastest-levenshtein'
import { CraikError } from '../system/errors.ts'

/** Answers whatever is not a call of a command: help, the version, a bare topic or a typing mistake. */
export async function showHelp(argv: string[], command: string | undefined): Promise<void> {
  const config = await Config.load({ root: dirname(__dirname), userPlugins: false, devPlugins: false })
  if (argv[0] === '--version') return void process.stdout.write(`${config.userAgent}\n`)

  const words = argv.filter((word, index) => !word.startsWith('-') && !(index === 0 && word === 'help'))
  const subject = command ?? words.join(' ')
  if (subject && !Object.hasOwn(commands, subject) && !config.findTopic(subject)) throw unknownCommand(words)
  await new Help(config).showHelp(subject ? subject.split(' ') : [])
}

function unknownCommand(words: string[]): CraikError {
  const typed = words.slice(0, 2).join(' ')
  const gap = (name: string): number => {
    const last = name.split(' ').at(-1) ?? name
    return Math.min(distance(typed, name), distance(words[0] ?? '', last) + 0.5)
  }
  const [nearest = ''] = Object.keys(commands).toSorted((a, b) => gap(a) - gap(b))
  return new CraikError(
    'usage',
    `"${typed}" is not a craik command.`,
    gap(nearest) < 4 ? `craik ${nearest}` : 'craik --help',
  )
}
