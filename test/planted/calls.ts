// A command needs an entry only if it cannot do its work without arguments. The test finds its inputs by itself.
import { createHash } from 'node:crypto'
import { skillText } from '../support/project.ts'
import { keyOf } from '../support/sandbox.ts'
import { PLANTED } from './marks.ts'

/** Arguments and flags by their names in the manifest. `true` is a switch. */
export type Call = Record<string, string | true>

interface Entry {
  /** An input is planted in the first call that has it, or else added to the first. */
  calls: Call[]
  /** Changes the command's copy of the example project, in which skill_proposal_docs is open and replayed. */
  before?: (sandbox) => void
  /** What the command reads from stdin, with this text in each free field. Without it, stdin is the text itself. */
  stdin?: (text: string) => string
}

/** What the open proposal would make of the skill. */
export const DRAFT = skillText('docs', 'Start the page with a heading.')

const key = keyOf('alice').file
const editPolicy = (sandbox) =>
  sandbox.write({ '.craik/policy.yml': `${sandbox.read('.craik/policy.yml')}\nredact: [ACME-1]\n` })
const taught = (sandbox) => sandbox.ok('learn', 'Use tabs', '--key', key)
const summarised = (sandbox) => sandbox.write({ '../summary.md': `### What Worked\n- ${PLANTED[0]}` })

export const ENTRIES: Record<string, Entry> = {
  approve: { calls: [{ proposal: 'docs' }] },
  hook: {
    calls: [{ agent: 'claude' }, { agent: 'codex' }],
    stdin: (text) =>
      JSON.stringify({
        hook_event_name: 'UserPromptSubmit',
        session_id: text,
        agent_id: text,
        prompt: text,
        transcript_path: text,
      }),
  },
  init: { calls: [{ operator: 'alice', key }], before: (sandbox) => sandbox.write({ '.craik': null }) },
  key: { calls: [{ key: '../another-key' }] },
  learn: { calls: [{ description: 'Use tabs' }] },
  ignore: { calls: [{ description: 'Long lines' }] },
  context: { calls: [{}], before: taught },
  'learnings delete': { calls: [{ learning: 'learning' }], before: taught },
  'learnings edit': { calls: [{ learning: 'learning', category: 'style' }], before: taught },
  'learnings feedback': { calls: [{ learning: 'learning', type: 'ignore' }], before: taught },
  'learnings import': { calls: [{ file: '../summary.md' }], before: summarised },
  'learnings init-config': { calls: [{}], before: taught },
  'learnings show': { calls: [{ learning: 'learning' }], before: taught },
  'memory distill': { calls: [{ from: '../summary.md' }], before: summarised },
  'policy apply': { calls: [{}], before: editPolicy },
  'policy recover': { calls: [{}], before: editPolicy },
  purge: { calls: [{ target: createHash('sha256').update(DRAFT).digest('hex'), reason: 'A leak' }] },
  reject: { calls: [{ proposal: 'docs', reason: 'Too long' }] },
  'skills eval': { calls: [{ proposal: 'docs' }, { proposal: 'docs', shard: '1/1', out: 'shard.json' }] },
  'skills fixture': {
    calls: [{ skill: 'docs', prompt: 'Check a page', expect: 'It finds the link' }],
    before: (sandbox) => sandbox.ok('skills', 'record', 'docs', '--outcome', 'failed'),
  },
  'skills promote': { calls: [{ proposal: 'docs', apply: true }] },
  'skills propose': { calls: [{ skill: 'docs', from: 'drafts/docs-again.md', benefit: 'Clearer', evidence: 'Seen' }] },
  'skills record': {
    calls: [{ skill: 'docs', outcome: 'failed' }, { file: '-' }],
    stdin: (text) =>
      JSON.stringify({
        skill: 'docs',
        outcome: 'failed',
        task: text,
        evidence: [text],
        signals: [{ name: text, status: 'failed', detail: text }],
        [text]: text,
      }),
  },
  'skills restore': { calls: [{ skill: 'docs' }] },
  'skills rollback': { calls: [{ skill: 'release-notes', reason: 'other', rationale: 'Worse', apply: true }] },
}
