import { HOOK_FORMATS } from '../hooks/call.ts'
import { answerHook } from '../hooks/dispatch.ts'
import { Args, defineCommand } from '../terminal/command.ts'

export default defineCommand({
  summary: "Answer an agent's hook event, given as JSON on stdin",
  description:
    'Agents run this: craik connect puts it in their settings. It records uses of skills, and refuses a write to a governed skill or to .craik. It exits 0 whatever goes wrong, so that the agent goes on, and craik status reports the failure.',
  examples: ['craik hook claude < event.json'],
  needs: 'nothing',
  readOnly: () => true,
  args: { agent: Args.string({ description: 'The agent', required: true, options: Object.keys(HOOK_FORMATS) }) },
  async run({ args }) {
    await answerHook(args.agent)
    return undefined
  },
})
