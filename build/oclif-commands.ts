import { Command } from '@oclif/core'
import { commands } from 'craik:commands'

/** Each command as the class that oclif describes in its manifest. */
export async function oclifCommands(): Promise<Record<string, unknown>> {
  const classes = Object.entries(commands).map(async ([name, load]) => {
    const { summary, description, examples, args = {}, flags = {}, variadic } = (await load()).default
    abstract class Described extends Command {}
    Object.assign(Described, { summary, description, examples, args, flags, strict: !variadic, enableJsonFlag: true })
    return [name.replaceAll(' ', ':'), Described] as const
  })
  return Object.fromEntries(await Promise.all(classes))
}
