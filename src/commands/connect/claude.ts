import { claudeConnection } from '../../agents/claude/connection.ts'
import { connectCommand } from '../../terminal/connect-command.ts'

export default connectCommand(claudeConnection)
