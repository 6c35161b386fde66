import { Args, defineCommand } from '../terminal/command.ts'
import { teachAnswer } from '../terminal/asking/learning-change.ts'
import { lessonFlags } from '../terminal/learning-flags.ts'

export default defineCommand({
  summary: 'Teach agents not to flag something',
  description: 'It is pending until it is approved, like any learning.',
  examples: ["craik ignore 'console.log in scripts' --path 'scripts/**'"],
  needs: 'nothing',
  args: { description: Args.string({ description: 'What not to flag, in at most 500 characters', required: true }) },
  flags: lessonFlags,
  run: ({ args, flags: { key, path, ...rest }, workspace }) =>
    teachAnswer(workspace(), key, { ...rest, ...args, pathPattern: path, feedbackType: 'ignore', source: 'cli' }),
})
