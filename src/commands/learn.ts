import { Args, defineCommand } from '../terminal/command.ts'
import { teachAnswer } from '../terminal/asking/learning-change.ts'
import { lessonFlags } from '../terminal/learning-flags.ts'

export default defineCommand({
  summary: 'Teach a rule that every agent is to follow',
  description:
    'It is pending until it is approved. A rule that is known already gains evidence, and one that was rejected is refused.',
  examples: [
    "craik learn 'Validate requests with Zod' --path 'src/api/**'",
    "craik learn 'Use pnpm, not npm' --evidence 'npm broke the lock file'",
  ],
  needs: 'nothing',
  args: { description: Args.string({ description: 'The rule, in at most 500 characters', required: true }) },
  flags: lessonFlags,
  run: ({ args, flags: { key, path, ...rest }, workspace }) =>
    teachAnswer(workspace(), key, { ...rest, ...args, pathPattern: path, feedbackType: 'correct', source: 'cli' }),
})
