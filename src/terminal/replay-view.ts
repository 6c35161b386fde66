import chalk from 'chalk'
import type { Watcher } from '../skills/evaluate.ts'
import { hasTerminal } from '../system/caller.ts'
import { revealHidden } from '../system/hidden.ts'
import { tell } from './output.ts'
import { askYes } from './prompts.ts'

/** The terminal's side of a replay. */
export function replayWatcher(): Watcher {
  return {
    async allowCommands(commands) {
      tell(
        `The candidate's fixtures would run these commands:\n${commands.map((each) => `  ${chalk.yellow(revealHidden(each))}`).join('\n')}`,
      )
      return hasTerminal() && askYes('Run them?', false)
    },
  }
}
