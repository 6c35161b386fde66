import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Finding } from '../../governance/finding.ts'
import type { Workspace } from '../../governance/workspace.ts'
import { POLICY_FILE } from '../../ledger/paths.ts'
import { cachedByStamp, stampOf } from '../../system/stamps.ts'

/** Cached, because loading a YAML parser takes longer than the rest of `status`. */
export async function policyFileFindings(workspace: Workspace): Promise<Finding[]> {
  const stats = statSync(join(workspace.repo.root, POLICY_FILE), { throwIfNoEntry: false })
  const faults = await cachedByStamp(workspace.repo, 'policy-file', {
    basis: workspace.policy.id,
    stamps: [[POLICY_FILE, stats && stampOf(stats)]],
    compute: async () => (await import('../../governance/policy-change.ts')).policyFileFaults(workspace),
  })
  return [...faults.values()].flat().map((fault) => ({ level: 'unapproved', ...fault }))
}
