import { dirname } from 'node:path'
import { Config, Help } from '@oclif/core'
import { commands } from 'craik:commands'
import { CraikError } from '../system/errors.ts'
import { nearest } from '../system/nearest.ts'

/** Answers whatever is not a call of a command: help, the version, a bare topic or a typing mistake. */
export async function showHelp(argv: string[], command: string | undefined): Promise<void> {
  const config = await Config.load({ root: dirname(__dirname), userPlugins: false, devPlugins: false })
  if (['--version', '-v', 'version'].includes(argv[0] ?? '')) return void process.stdout.write(`${config.userAgent}\n`)

  const words = argv.filter((word, index) => !word.startsWith('-') && !(index === 0 && word === 'help'))
  const subject = command ?? words.join(' ')
  if (subject && !Object.hasOwn(commands, subject) && !config.findTopic(subject)) throw unknownCommand(words, config)
  await new Help(config).showHelp(subject ? subject.split(' ') : [])
}

function unknownCommand(words: string[], config: Config): CraikError {
  const [first = ''] = words
  const typed = words.slice(0, 2).join(' ')
  const names = Object.keys(commands)
  const inTopic = config.findTopic(first)
  const ofTopic = names.filter((name) => name.startsWith(`${first} `))
  const meant = inTopic ? byLastWord(words[1] ?? '', ofTopic) : (nearest(typed, names) ?? byLastWord(first, names))
  const next = meant ?? (inTopic ? `${first} --help` : '--help')
  return new CraikError('usage', `"${typed}" is not a craik command.`, `craik ${next}`)
}

function byLastWord(typed: string, names: string[]): string | undefined {
  const lastWords = names.map((name) => name.split(' ').at(-1)!)
  const word = nearest(typed, lastWords)
  return word && names[lastWords.indexOf(word)]
}
