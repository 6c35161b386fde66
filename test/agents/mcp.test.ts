import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { startMcp } from '../support/agents.ts'
import { DOCS, failedGates, initialised, signedBy, skillText } from '../support/project.ts'

const EVALS = 'evals/evals.json'
const CASE = { skill: 'docs', title: 'Check links', benefit: 'No dead links', evidence: ['Seen twice'] }
const EDIT = { ...CASE, edits: [{ old: 'Do the work well.', new: 'Do the work well.\nCheck links.' }] }
const fixtures = (check) => JSON.stringify([{ prompt: 'Write', checks: [check] }])
const FILES = {
  [DOCS]: skillText('docs').replaceAll('\n', '\r\n'),
  [`.claude/skills/docs/${EVALS}`]: fixtures({ type: 'contains', value: 'done' }),
  'runner.cjs': `
    const fs = require('node:fs')
    fs.appendFileSync(process.env.HOME + '/runs', '.')
    if (fs.existsSync(process.env.HOME + '/broken')) process.exit(1)
    console.log('done')`,
}

describe('mcp', () => {
  let project, sandbox, mcp
  const runs = () => (existsSync(join(sandbox.home, 'runs')) ? readFileSync(join(sandbox.home, 'runs')).length : 0)
  const replay = async (proposal) => mcp.call('replay_proposal', { proposal: (await proposal).id })

  before(() => (project = initialised(FILES, '--runner', 'node runner.cjs')))
  beforeEach(async () => (mcp = await startMcp((sandbox = project.copy()))))
  afterEach(() => mcp.close())

  it('offers no tool that approves, applies or signs', async () => {
    const { tools } = await mcp.client.listTools()
    expect(tools.map(({ name }) => name).join()).not.to.match(/approve|apply|sign|promote|rollback|reject/)
    expect(tools.find(({ name }) => name === 'replay_proposal').annotations.openWorldHint).to.equal(true)
    expect((await mcp.call('approve')).error.code).to.equal('usage')
    const { id } = await mcp.call('propose_skill', EDIT)
    expect((await mcp.call('read_gates', { proposal: id, apply: true })).error.message).to.include('not a field')
  })

  it('records, proposes and reads gates as the agent with no session, which a paid replay needs', async () => {
    sandbox.ok('logout')
    const signals = [{ name: 'mail', status: 'failed', detail: 'to bob@corp.io' }]
    const record = await mcp.call('record_skill_use', { skill: 'docs', outcome: 'failed', signals })
    expect(record.actor).to.equal('agent:claude')
    expect(JSON.stringify(record)).not.to.include('bob@')
    const proposal = await mcp.call('propose_skill', { ...EDIT, evidence: [record.id] })
    const gates = failedGates(await mcp.call('read_gates', { proposal: 'docs' }))
    expect(gates).to.include('approved-proposal').and.not.include('evidence')
    expect((await mcp.call('list_proposals', { skill: 'docs' })).items[0].actor).to.equal('agent:claude')
    expect([(await replay(proposal)).error.code, runs()]).to.deep.equal(['no-session', 0])
    expect(sandbox.read(DOCS)).to.equal(FILES[DOCS])
  })

  it("pays for a replay once, in the agent's name, and sees a person's approval without a restart", async () => {
    const proposal = await mcp.call('propose_skill', EDIT)
    const [first, second] = await Promise.all([replay(proposal), replay(proposal)])
    expect(first).to.include({ verdict: 'held', reused: false, runs: runs() })
    expect(second).to.include({ id: first.id, reused: true })
    const replayed = sandbox.ok('skills', 'history', 'docs').items.find(({ action }) => action === 'replay')
    expect(replayed.actor).to.equal('agent:claude')
    sandbox.ok('approve', proposal.id, ...signedBy('alice'))
    expect((await mcp.call('read_gates', { proposal: proposal.id })).status).to.equal('ready')
    sandbox.ok('skills', 'promote', proposal.id, '--apply')
    expect(sandbox.read(DOCS)).to.equal(`${FILES[DOCS]}Check links.\r\n`)
  })

  it("never runs a candidate's command checks", async () => {
    const text = fixtures({ type: 'command', value: 'node --version' })
    const { error } = await replay(mcp.call('propose_skill', { ...CASE, files: [{ path: EVALS, text }] }))
    expect([error.code, runs()]).to.deep.equal(['not-allowed', 0])
  })

  it('stops paying after three replays with no verdict, and for a rejected proposal', async () => {
    sandbox.write({ '../home/broken': '' })
    const proposal = await mcp.call('propose_skill', EDIT)
    for (let tries = 0; tries < 3; tries++) expect((await replay(proposal)).verdict).to.equal('error')
    expect((await replay(proposal)).error.message).to.include('3 times')
    const other = await mcp.call('propose_skill', { ...CASE, edits: [{ old: '', new: 'More.' }] })
    sandbox.ok('reject', other.id, '--reason', 'No', ...signedBy('alice'))
    expect((await replay(other)).error.message).to.include('not open')
  })

  it('takes a live edit and puts the approved version back, and takes a new skill', async () => {
    sandbox.write({ [DOCS]: skillText('docs', 'Edited.') })
    expect((await mcp.call('propose_skill', CASE)).putBack).to.equal(true)
    const files = [{ path: 'SKILL.md', text: skillText('fresh') }]
    expect((await mcp.call('propose_skill', { ...CASE, skill: 'fresh', files })).status).to.equal('pending')
    expect(sandbox.run(['verify']).code).to.equal(0)
  })

  it('answers bad input with a redacted error, stores nothing, and goes on', async () => {
    const before = sandbox.files('.craik/ledger')
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`
    for (const [input, message] of [
      [{ ...EDIT, skill: 'bob@corp.io' }, /no skill/],
      [{ ...EDIT, risk: token }, /risk must be/],
      [{ ...EDIT, benefit: undefined }, /benefit is missing/],
      [{ ...EDIT, notSecrets: ['x'] }, /not a field/],
      [{ ...EDIT, files: [{ path: 'SKILL.md', text: 'x' }] }, /both whole and as an edit/],
      [{ ...CASE, edits: [{ old: 'absent', new: '' }] }, /is not in SKILL.md/],
      [{ ...CASE, edits: [{ old: '', new: token }] }, /secret/i],
      [{ ...CASE, files: [{ path: '../../../../out.md', text: 'x' }] }, /plain path/],
      [{ ...CASE, files: [] }, /nothing to propose/],
    ]) {
      const { error } = await mcp.call('propose_skill', input)
      expect(error.message).to.match(message)
      expect(JSON.stringify(error)).not.to.include('bob@').and.not.include(token)
    }
    expect(sandbox.files('.craik/ledger')).to.deep.equal(before)
  })
})
