import { join } from 'node:path'
import type { Connection } from '../connection.ts'
import { claudeHome } from './home.ts'

const hooksFile = '.claude/settings.json'

export const claudeConnection: Connection = {
  agent: 'claude',
  title: 'Claude Code',
  hooksFile,
  consent: 'start claude here, trust the folder, and allow the MCP server craik',
  files: async () => (await import('./settings.ts')).settingsFiles(hooksFile),
  shadowing: { userFolder: () => join(claudeHome(), 'skills'), projectFolder: '.claude/skills' },
}
