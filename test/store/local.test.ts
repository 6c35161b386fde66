import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect } from 'chai'
import { sendHook } from '../support/agents.ts'
import { initialised, signedBy } from '../support/project.ts'

function age(path, hours) {
  const then = new Date(Date.now() - hours * 3_600_000)
  utimesSync(path, then, then)
}

describe('.craik/local', () => {
  let project
  before(() => {
    project = initialised()
    project.ok('learn', 'Use pnpm', ...signedBy('alice'))
  })

  it('loses what a killed process left a day ago, once craik writes again', () => {
    const left = { 'old-file': 25, 'old-folder': 25, 'in-use': 23 }
    const sandbox = project.copy().write({
      '.craik/local/tmp': null,
      '.craik/local/tmp/old-file': '',
      '.craik/local/tmp/old-folder/0': '',
      '.craik/local/tmp/in-use': '',
    })
    for (const [name, hours] of Object.entries(left)) age(sandbox.path('.craik/local/tmp', name), hours)
    sandbox.ok('verify')
    expect(readdirSync(sandbox.path('.craik/local/tmp'))).to.have.members(Object.keys(left))
    sandbox.ok('learn', 'Keep commits small')
    expect(readdirSync(sandbox.path('.craik/local/tmp'))).to.deep.equal(['in-use'])
  })

  const learn = (sandbox) => sandbox.run(['learn', 'Keep commits small'])
  const record = (sandbox) => sandbox.run(['skills', 'record', 'docs', '--outcome', 'failed'])
  const start = (sandbox) => sendHook(sandbox, 'claude', 'SessionStart')
  const LINKS = [
    ['', '', learn],
    ['tmp', '', learn],
    ['locks/learnings', '', learn],
    ['indexes', '', (sandbox) => record(sandbox) && sandbox.run(['skills', 'telemetry'])],
    ['sessions', '', start],
    ['.gitignore', 'new', learn],
    ['hooks/claude.fired', 'notes', start],
    ['served/task--.tsv', 'notes', (sandbox) => sandbox.run(['context'])],
    ['telemetry/docs.jsonl', 'notes', record],
  ]
  const linked = (path, target) => {
    const sandbox = project.copy().write({ '../own/notes': 'Mine' })
    age(sandbox.path('../own/notes'), 24 * 365)
    const link = sandbox.path('.craik/local', path)
    rmSync(link, { recursive: true, force: true })
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(sandbox.path('../own', target), link)
    return sandbox
  }

  for (const [path, target, work] of LINKS) {
    it(`changes nothing behind a link that a checkout brought to /${path}`, () => {
      const sandbox = linked(path, target)
      work(sandbox)
      expect(sandbox.files('../own')).to.deep.equal({ '../own/notes': 'Mine' })
    })
  }

  it('names such a link', () => {
    const { code, output } = learn(linked('tmp', ''))
    expect(code).to.equal(3)
    expect(output).to.include('.craik/local/tmp is a link')
  })
})
