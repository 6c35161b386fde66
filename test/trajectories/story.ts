import { approved, DOCS, handbook, proposed } from '../support/project.ts'

let told

/** A use fails, a proposal cites it, is denied, then promoted with a risk, used, and rolled back. Copy it to change it. */
export function story() {
  if (told) return told
  const sandbox = handbook()
  const use = sandbox.ok(
    'skills',
    'record',
    'docs',
    '--outcome',
    'failed',
    '--signal',
    'links:failed:2 dead',
    '--task',
    'DOC-12',
  ).id
  sandbox.write({ [DOCS]: sandbox.read('drafts/docs.md'), '.claude/skills/docs/scripts/check.sh': '#!/bin/sh\n' })
  const proposal = proposed(sandbox, 'docs', '--evidence', 'DOC-12', '--title', 'Check links for Initech')
  const denied = sandbox.run(['skills', 'promote', proposal, '--apply', '--json']).json.receipt
  const promotion = sandbox.ok('skills', 'promote', approved(sandbox, proposal), '--apply')
  sandbox.ok('skills', 'record', 'docs', '--outcome', 'succeeded', '--task', 'DOC-13')
  const rollback = sandbox.ok('skills', 'rollback', 'docs', '--reason', 'other', '--rationale', 'Too strict', '--apply')
  told = { sandbox, use, proposal, denied, promotion, rollback }
  return told
}

export const hashOf = (id) => id.slice(-64)
export const fileOf = (id) => `.craik/ledger/skills/docs/${hashOf(id)}.json`
