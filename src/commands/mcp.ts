import { defineCommand } from '../terminal/command.ts'

export default defineCommand({
  summary: 'Serve MCP on stdio, so that an agent can record, propose, replay and read gates',
  description: 'Agents start this: craik connect puts it in their settings. No tool can approve, apply or sign.',
  examples: ['craik mcp'],
  needs: 'nothing',
  async run() {
    await (await import('../mcp/server.ts')).serveMcp()
    return undefined
  },
})
