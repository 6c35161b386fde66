import { listTokens } from '../../server/tokens.ts'
import { defineCommand } from '../../terminal/command.ts'
import { listAnswer } from '../../terminal/views/list.ts'
import { minute, safe } from '../../terminal/text.ts'

export default defineCommand({
  summary: 'List your tokens for the REST API',
  examples: ['craik tokens list'],
  needs: 'session',
  async run() {
    return listAnswer({
      items: listTokens(),
      head: ['token', 'scope', 'made (UTC)', 'name'],
      row: ({ id, scope, created, name }) => [safe(id), scope, minute(created), name],
      empty: ['You have no tokens.', 'craik tokens create --scope read'],
    })
  },
})
