import type { Interfaces } from '@oclif/core'
import { parse } from '@oclif/core/parser'
import { commands } from 'craik:commands'
import { CraikError, messageOf } from '../system/errors.ts'
import { Flags, type Answer, type CommandDefinition } from './command.ts'

export async function runCommand(name: string, argv: string[]): Promise<Answer | undefined> {
  const { default: command } = await commands[name]!()
  return command.run(await parseCall(name, command, argv))
}

type Parsed = Parameters<CommandDefinition['run']>[0]

async function parseCall(name: string, command: CommandDefinition, argv: string[]): Promise<Parsed> {
  // Left to itself, oclif fills a missing argument from stdin, which would swallow piped input or wait for it.
  const args = Object.entries(command.args ?? {}).map(([key, arg]) => [key, { ...arg, ignoreStdin: true }])
  try {
    return (await parse(argv, {
      args: Object.fromEntries(args),
      flags: { ...command.flags, json: Flags.boolean() } as Interfaces.FlagInput,
      strict: !command.variadic,
    })) as Parsed
  } catch (error) {
    const reason = messageOf(error).replace(/\s*See more help with --help/, '')
    throw new CraikError('usage', reason, `craik ${name} --help`)
  }
}
