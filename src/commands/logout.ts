import { logOut } from '../identity/logins.ts'
import { CraikError } from '../system/errors.ts'
import { defineCommand } from '../terminal/command.ts'

export default defineCommand({
  summary: 'End your session',
  examples: ['craik logout'],
  // A session that has expired, or is not valid here, must be removable too.
  needs: 'nothing',
  async run() {
    if (!(await logOut())) throw new CraikError('no-session', 'You are not logged in.', 'craik login')
    return { json: { loggedOut: true }, text: () => 'Logged out.' }
  },
})
