import { revokeToken } from '../../server/tokens.ts'
import { Args, defineCommand } from '../../terminal/command.ts'
import { safe } from '../../terminal/text.ts'

export default defineCommand({
  summary: 'Revoke a token, in a running server too',
  examples: ['craik tokens revoke review-bot'],
  needs: 'nothing',
  args: { token: Args.string({ description: 'Its id or name, or the token itself', required: true }) },
  async run({ args }) {
    const revoked = revokeToken(args.token)
    return { json: revoked, text: () => safe(`Revoked ${revoked.id} (${revoked.name}).`) }
  },
})
