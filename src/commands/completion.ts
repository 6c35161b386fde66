import { Args, defineCommand, Flags } from '../terminal/command.ts'
import { COMPLETION_SCRIPTS } from '../terminal/completion-scripts.ts'
import { completions } from '../terminal/completion.ts'

export default defineCommand({
  summary: 'Print the script that completes commands, flags and skill names in your shell',
  description:
    "Put your shell's line from the examples in its start-up file; for zsh, after compinit. The script asks craik at each Tab, so an upgrade needs no new one.",
  examples: [
    'eval "$(craik completion bash)"',
    'eval "$(craik completion zsh)"',
    'craik completion fish | source',
    'craik completion powershell | Out-String | Invoke-Expression',
  ],
  needs: 'nothing',
  readOnly: () => true,
  args: { shell: Args.string({ description: 'Your shell', options: Object.keys(COMPLETION_SCRIPTS), required: true }) },
  flags: { line: Flags.string({ summary: 'List what may follow this line, as the scripts ask', hidden: true }) },
  async run({ args, flags }) {
    if (flags.line === undefined) {
      const script = COMPLETION_SCRIPTS[args.shell as keyof typeof COMPLETION_SCRIPTS]
      return { json: { shell: args.shell, script }, text: () => script }
    }
    const items = completions(flags.line)
    return {
      json: { items, total: items.length },
      text: () => items.map(({ word, summary }) => (summary ? `${word}\t${summary}` : word)).join('\n'),
    }
  },
})
