import { writeAgentsBlock } from '../../learnings/agents-md.ts'
import { signedLessons } from '../../learnings/learning.ts'
import { plural } from '../../system/text.ts'
import { defineCommand, Flags } from '../../terminal/command.ts'
import { nextStep } from '../../terminal/text.ts'

export default defineCommand({
  summary: 'Keep the signed learnings in a block of AGENTS.md, for Cursor, Copilot and the rest',
  description:
    'Each approval brings the block up to date, and verify fails if it is edited. The rest of the file is left alone.',
  examples: ['craik connect agents-md', 'craik connect agents-md --remove'],
  needs: 'operator',
  flags: {
    remove: Flags.boolean({ summary: 'Take the block out again' }),
    'dry-run': Flags.boolean({ summary: 'Say what would change, and change nothing' }),
  },
  readOnly: (flags) => flags['dry-run'],
  async run({ flags: { remove, 'dry-run': dryRun = false }, workspace }) {
    const file = await writeAgentsBlock(workspace().repo, remove ? null : signedLessons(workspace()), dryRun)
    const counts = `${plural(file.items, 'learning')}${file.leftOut > 0 ? `, and no room for ${file.leftOut} more` : ''}`
    const state = `${file.path} ${dryRun && file.changed ? 'would have' : 'has'} ${remove ? 'no block' : `a block with ${counts}`}.`
    const text = (): string => (file.changed && !dryRun ? `${state}\n${nextStep(`commit ${file.path}`)}` : state)
    return { json: { ...file, dryRun }, text }
  },
})
