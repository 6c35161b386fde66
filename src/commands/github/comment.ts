import { handleComment } from '../../github/comment.ts'
import { readEvent } from '../../github/event.ts'
import { requireRepo } from '../../system/repo.ts'
import { defineCommand } from '../../terminal/command.ts'

export default defineCommand({
  summary: 'Propose what a pull request comment teaches, on a branch, and reply',
  description:
    'The workflow from craik connect github runs this. It reads GITHUB_EVENT_PATH, GITHUB_API_URL and GITHUB_TOKEN, and pushes to origin. A comment that it ignores or refuses is no failure.',
  examples: ['craik github comment'],
  needs: 'nothing',
  readOnly: () => true,
  async run() {
    const handled = await handleComment(requireRepo(), readEvent())
    // A runner obeys commands in its log, so none of the comment's text goes there.
    const text = (): string => {
      if (handled.status === 'answered') return `Answered. Branch: ${handled.branch}`
      return handled.status === 'ignored' ? `Ignored. ${handled.reason}` : 'Refused. The reply says why.'
    }
    return { json: handled, text }
  },
})
