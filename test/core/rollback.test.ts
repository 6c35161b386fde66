import { chmodSync, existsSync, statSync } from 'node:fs'
import { expect } from 'chai'
import { DOCS, failedGates, initialised, promoted, skillFiles, skillText } from '../support/project.ts'
import { BIN, needs, Sandbox } from '../support/sandbox.ts'

const WHY = ['--reason', 'behavior_regression', '--rationale', 'It got worse']
const rollBack = (sandbox, ...flags) => sandbox.run(['skills', 'rollback', 'skill_docs', ...flags, '--json'])

describe('rollback', () => {
  let base, first
  before(() => {
    base = Sandbox.with({
      [DOCS]: `\uFEFF${skillText('docs').replaceAll('\n', '\r\n')}`,
      '.claude/skills/docs/logo.png': Buffer.from([0x89, 0, 13, 10, 0xff]),
      '.claude/skills/docs/scripts/run.sh': 'echo one\n',
      '.claude/skills/docs/.env': 'MINE=1\n',
      '.gitignore': '.env\n',
    })
    chmodSync(base.path('.claude/skills/docs/scripts/run.sh'), 0o755)
    first = initialised(base).files('.claude')
    promoted(base, {
      ...skillFiles('docs', 'Second.'),
      '.claude/skills/docs/scripts': null,
      '.claude/skills/docs/new.md': 'New',
    })
  })

  it('restores identical bytes and run bits, and leaves what git ignores', () => {
    const sandbox = base.copy()
    expect(rollBack(sandbox, ...WHY, '--apply').json).to.include({ status: 'applied', version: 3 })
    expect(sandbox.files('.claude')).to.deep.equal(first)
    if (process.platform !== 'win32')
      expect(statSync(sandbox.path('.claude/skills/docs/scripts/run.sh')).mode & 0o100).to.equal(0o100)
    expect(sandbox.ok('verify').ok).to.equal(true)
  })

  it('reports a missing input as a missing gate, and keeps a denied --apply', () => {
    const sandbox = base.copy()
    const { code, json } = rollBack(sandbox, '--dry-run')
    expect(json.gates.map(({ id }) => id)).to.deep.equal([
      'target',
      'reason',
      'rationale',
      'policy',
      'replay',
      'receipts',
      'approval',
    ])
    expect([code, failedGates(json)]).to.deep.equal([1, ['reason', 'rationale', 'approval']])
    expect(failedGates(rollBack(sandbox, '--reason', 'other', '--apply').json)).to.deep.equal(['rationale', 'approval'])
    expect(sandbox.ok('skills', 'history').items[0]).to.include({ action: 'rollback', status: 'denied' })
    expect(sandbox.read(DOCS)).to.contain('Second.')
  })

  it('repeats what was typed in the next command, redacted, unless a shell would act on it', () => {
    const nextOf = (...flags) => rollBack(base, ...flags).json.gates.at(-1).next
    expect(nextOf('--reason', 'other', '--rationale', "It's worse", '--evidence', 'See the log')).to.equal(
      'craik skills rollback skill_docs --to 1 --reason other --rationale "It\'s worse" --evidence "See the log" --apply',
    )
    expect(nextOf('--rationale', 'Ask kim@corp.io')).to.contain('"Ask ').and.not.contain('kim@')
    for (const text of ['a $(b)', 'a `b`', 'a "b"', '%PATH%', 'a\nb', 'a\\', '!!'])
      expect(nextOf('--rationale', text), text).to.contain('--rationale TEXT --apply')
  })

  it('goes only to an earlier version', () => {
    for (const to of ['2', '7', 'decision_abc'])
      expect(failedGates(rollBack(base, '--to', to, ...WHY).json), to).to.include('target')
    expect(rollBack(initialised(), ...WHY).json.gates[0].reason).to.contain('no earlier version')
  })

  it('keeps going back, and does not return to what it undid unless told to', () => {
    const sandbox = base.copy()
    promoted(sandbox, skillFiles('docs', 'Third.'))
    rollBack(sandbox, ...WHY, '--apply')
    expect(sandbox.read(DOCS)).to.contain('Second.')
    rollBack(sandbox, ...WHY, '--apply')
    expect(sandbox.files('.claude')).to.deep.equal(first)
    sandbox.ok('skills', 'rollback', 'skill_docs@3', ...WHY, '--apply')
    expect(sandbox.read(DOCS)).to.contain('Third.')
  })

  it('saves a live edit before it overwrites it', () => {
    const sandbox = base.copy().write({ [DOCS]: skillText('docs', 'Half a thought') })
    const [saved] = rollBack(sandbox, ...WHY, '--apply').json.saved
    expect(sandbox.read(`${saved}/SKILL.md`)).to.contain('Half a thought')
    expect(sandbox.files('.claude')).to.deep.equal(first)
  })

  it('never overwrites a file that git ignores', () => {
    const sandbox = base
      .copy()
      .commit()
      .write({ '.gitignore': '.env\nrun.sh\n', '.claude/skills/docs/scripts/run.sh': 'mine' })
    expect(rollBack(sandbox, ...WHY, '--apply').json.gates[0].reason).to.contain('run.sh is in the way')
    expect(sandbox.read('.claude/skills/docs/scripts/run.sh')).to.equal('mine')
  })

  it('decides nothing while a folder that it must write is read-only', function () {
    // Root may write anywhere, until it gives that up.
    const asOwner = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []
    if (asOwner.length > 0) needs(this, 'setpriv')
    const sandbox = base.copy()
    const [program, ...args] = [...asOwner, process.execPath, BIN, 'skills', 'rollback', 'docs', ...WHY, '--apply']
    chmodSync(sandbox.path('.claude/skills/docs'), 0o555)
    const { code, stdout } = sandbox.exec(program, args)
    chmodSync(sandbox.path('.claude/skills/docs'), 0o755)
    expect(code).to.equal(1)
    expect(stdout).to.contain('chmod -R u+w .claude/skills/docs')
    expect(sandbox.ok('skills', 'list').items[0]).to.include({ version: 2, status: 'approved' })
  })

  it('is refused to an agent, which cannot sign', () => {
    const sandbox = base.copy()
    expect(sandbox.run(['skills', 'rollback', 'docs', ...WHY, '--apply'], { env: { CLAUDECODE: '1' } }).code).to.equal(
      4,
    )
    expect(sandbox.read(DOCS)).to.contain('Second.')
  })

  it('brings a deleted skill back', () => {
    const sandbox = initialised()
    promoted(sandbox, { '.claude/skills/docs': null })
    expect(sandbox.ok('skills', 'list').total).to.equal(0)
    expect(existsSync(sandbox.path(DOCS))).to.equal(false)
    rollBack(sandbox, ...WHY, '--apply')
    expect(sandbox.read(DOCS)).to.equal(skillText('docs'))
  })
})
