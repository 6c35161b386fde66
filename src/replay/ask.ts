import type { Repo } from '../system/repo.ts'
import { runCommand } from './runner.ts'
import type { ReplaySettings } from './types.ts'
import { inFreshFolder } from './workspace.ts'

/** One plain question to the policy's runner, with no skill and no tools. */
export async function askRunner({
  repo,
  settings,
  prompt,
}: {
  repo: Repo
  settings: ReplaySettings
  prompt: string
}): Promise<string> {
  return inFreshFolder((folder) =>
    runCommand(repo, settings.runner, folder, prompt, '', settings.replay?.timeoutSeconds),
  )
}
