import type { Connection } from '../connection.ts'

const hooksFile = '.codex/hooks.json'

export const codexConnection: Connection = {
  agent: 'codex',
  title: 'Codex',
  hooksFile,
  consent: 'start codex here, trust the folder, and trust the hooks with /hooks',
  files: async () => (await import('./settings.ts')).settingsFiles(hooksFile),
}
