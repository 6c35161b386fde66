import type { SettingsFile } from '../connection.ts'
import { commonEvents, hookCommand, hooksFile } from '../hook-settings.ts'
import { insertAt, nodeAt, removeAt } from '../json-edits.ts'
import { WRITING_TOOLS } from './hooks.ts'

const SERVER = ['mcpServers', 'craik']

export function settingsFiles(hooksPath: string): SettingsFile[] {
  const events = commonEvents([...WRITING_TOOLS, 'Read', 'Bash'].join('|'))
  return [
    hooksFile(hooksPath, 'claude', events, { command: hookCommand('claude') }),
    {
      path: '.mcp.json',
      add(found) {
        const text = found.trim() ? found : '{}\n'
        return nodeAt(text, SERVER) ? text : insertAt(text, SERVER, { command: 'craik', args: ['mcp'] })
      },
      remove: (text) => (text.trim() ? removeAt(text, SERVER) : text),
    },
  ]
}
