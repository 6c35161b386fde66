import chalk from 'chalk'
import { commands } from 'craik:commands'
import { printAnswer } from './output.ts'
import { runCommand } from './run-command.ts'

async function main(argv: string[]): Promise<void> {
  const options = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv
  const json = options.includes('--json')
  const name = [argv.slice(0, 2).join(' '), argv[0] ?? ''].find((words) => Object.hasOwn(commands, words))
  try {
    if (name === undefined || options.includes('--help') || options.includes('-h')) {
      return await (await import('./help.ts')).showHelp(options, name)
    }
    const answer = await runCommand(name, argv.slice(name.split(' ').length))
    if (answer) await printAnswer(answer, json)
  } catch (error) {
    await (await import('./failure.ts')).printFailure(error, json)
  }
}

if (process.env.NO_COLOR) chalk.level = 0
// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.exitCode = 5
})
void main(process.argv.slice(2))
