import { codexConnection } from '../../agents/codex/connection.ts'
import { connectCommand } from '../../terminal/connect-command.ts'

export default connectCommand(codexConnection)
