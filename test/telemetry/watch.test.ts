import { expect } from 'chai'
import { DOCS, initialised, promoted, signedBy, skillFiles, skillText } from '../support/project.ts'

describe('watching', () => {
  let base
  const record = (sandbox, counts) => {
    const lines = Object.entries(counts).map(([outcome, n]) =>
      `${JSON.stringify({ skill: 'docs', outcome })}\n`.repeat(n),
    )
    expect(sandbox.run(['skills', 'record', '--file', '-'], { input: lines.join('') }).code).to.equal(0)
    return sandbox
  }
  before(() => {
    base = record(initialised({ ...skillFiles('docs'), ...skillFiles('api') }), { succeeded: 90, failed: 10 })
    promoted(base, { [DOCS]: skillText('docs', 'Do the work quickly.') })
  })

  it('compares the live version with the one before, and lets bad luck pass', () => {
    const sandbox = record(base.copy(), { succeeded: 7, failed: 3, unknown: 50 })
    const [{ comparison, versions }] = sandbox.ok('skills', 'telemetry').items
    expect(versions.map(({ version, invocations }) => [version, invocations])).to.deep.equal([
      [2, 60],
      [1, 100],
    ])
    expect(comparison).to.nested.include({ regressed: false, 'live.rate': 0.7, 'before.rate': 0.9 })
    const { findings } = sandbox.ok('status', '--check')
    expect(findings.map(({ code }) => code)).to.deep.equal(['unused-skills'])
    expect(findings[0].message).to.contain('api')
  })

  it('prints a rollback command that works as it stands, after which all is well', () => {
    const sandbox = record(base.copy(), { succeeded: 18, failed: 12 })
    const status = sandbox.run(['status', '--check', '--json'])
    const [{ level, message, next }] = status.json.findings
    expect([status.code, level]).to.deep.equal([1, 'regression'])
    expect(message).to.contain('18 of 30 (60%, likely 42-75%)')
    expect(sandbox.run(['skills', 'telemetry']).stdout).to.contain(next)
    expect(next.match(/--evidence telemetry_/g)).to.have.length(3)

    const words = next.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''))
    expect(sandbox.ok(...words.slice(1), ...signedBy('alice')).status).to.equal('applied')
    expect(sandbox.read(DOCS)).to.equal(skillText('docs'))
    expect(sandbox.run(['status', '--check']).code).to.equal(0)
  })
})
