import { defineCommand } from '../terminal/command.ts'
import { sessionView } from '../terminal/views/session.ts'

export default defineCommand({
  summary: 'Show your session, and where it is kept',
  examples: ['craik whoami'],
  needs: 'session',
  run: async ({ session }) => ({ json: session!, text: () => sessionView(session!) }),
})
