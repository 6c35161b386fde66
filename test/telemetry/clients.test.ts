import { expect } from 'chai'
import { repoAt } from '../../src/system/repo.ts'
import { readTelemetry } from '../../src/telemetry/log.ts'
import { runClient, useModelServer } from '../support/clients.ts'
import { shellTurn, startModelServer, USAGE } from '../support/model-server.ts'
import { initialised, skillText } from '../support/project.ts'
import { needs } from '../support/sandbox.ts'

describe('ingest of what the real clients write', () => {
  let server, sandbox, turns
  before(async () => {
    server = await startModelServer((request) => {
      const turn = request.tools.length > 0 ? turns.shift() : undefined
      return turn?.shell ? shellTurn(request, turn.shell) : (turn ?? 'Done.')
    })
    const files = {
      '.claude/skills/docs/SKILL.md': skillText('docs', 'Write $ARGUMENTS from ${CLAUDE_SKILL_DIR}/notes.').replaceAll(
        '\n',
        '\r\n',
      ),
      '.claude/skills/apart/SKILL.md': skillText('apart').replace('---\n', '---\ncontext: fork\n'),
      '.agents/skills/api/SKILL.md': skillText('api'),
      'good.test.js': '',
    }
    sandbox = useModelServer(initialised(files), server)
  })
  after(() => server.close())

  async function run(client, args, ...script) {
    turns = script
    const { code, output } = await runClient(sandbox, client, args)
    expect(code, output).to.equal(0)
    const ingested = sandbox.ok('skills', 'ingest')
    expect(ingested.skipped).to.deep.equal({ torn: 0, unknown: 0, files: 0 })
  }
  const records = (skill) => readTelemetry(repoAt(sandbox.root), skill)
  const uses = (skill) =>
    records(skill).map(({ version, outcome, loadFailed }) => (loadFailed ? 'no load' : `@${version} ${outcome}`))

  it('counts what Claude Code chose, was told to load, loaded again and failed to load', async function () {
    needs(this, 'claude')
    const claude = (prompt, ...flags) => ['-p', prompt, ...flags, '--allowedTools', 'Skill', 'Bash']
    const skill = (name) => ({ tool: 'Skill', input: { skill: name, args: 'the guide' } })
    await run('claude', claude('Write it'), skill('nope'), skill('docs'), { shell: 'node --test' })
    expect([uses('docs'), uses('nope')]).to.deep.equal([['@1 succeeded'], ['no load']])
    expect(records('docs')[0].tokens).to.deep.equal({ input: 2 * USAGE.input, output: 2 * USAGE.output })
    await run(
      'claude',
      claude('No, you forgot the index', '--continue', '--fork-session'),
      skill('docs'),
      skill('apart'),
    )
    await run('claude', claude('/docs the index'), { shell: 'node --test missing.js' })
    expect([uses('docs'), uses('apart')]).to.deep.equal([['@1 failed', '@1 unknown', '@1 failed'], ['@1 unknown']])
  })

  it('counts what Codex was told to load, and what it read', async function () {
    needs(this, 'codex')
    const read = { shell: "sed -n '1,200p' .agents/skills/api/SKILL.md" }
    await run('codex', ['exec', 'Use $api'], read, { shell: 'node --test missing.js' })
    await run('codex', ['exec', 'Write it'], { shell: 'cat .agents/skills/gone/SKILL.md' }, read, {
      shell: 'node --test',
    })
    await run('codex', ['exec', 'resume', '--last', 'Now say hello'])
    expect([uses('api'), uses('gone')]).to.deep.equal([['@1 failed', '@1 succeeded'], ['no load']])
    await run('codex', ['exec', 'fork', records('api')[0].task, 'Say it again'])
    expect(records('api')).to.have.length(2)
    expect(records('api')[0].tokens.output).to.equal(3 * USAGE.output)
  })
})
