import { once } from 'node:events'
import { mkdirSync, readdirSync, utimesSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { expect } from 'chai'
import { approved, DOCS, failedGates, initialised, proposed, skillFiles, skillText } from '../support/project.ts'
import { needs } from '../support/sandbox.ts'
import { faultCodes, injecting } from './inject.ts'

const LOCK = '.craik/local/locks/decisions'
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const promote = (id) => ['skills', 'promote', id, '--apply', '--json']

describe('rival processes', () => {
  let ready, rivals, lint
  before(() => {
    const drafts = Object.fromEntries(times(16, (n) => [`drafts/${n}.md`, skillText('docs', `Draft ${n}.`)]))
    ready = initialised({
      ...skillFiles('docs'),
      ...skillFiles('lint'),
      ...drafts,
      'lint.md': skillText('lint', 'New.'),
    })
    rivals = times(3, (n) => approved(ready, proposed(ready, 'docs', '--from', `drafts/${n}.md`)))
    lint = approved(ready, proposed(ready, 'lint', '--from', 'lint.md'))
  })

  it('lose no record when 16 write at once', async () => {
    const sandbox = ready.copy()
    const done = await Promise.all(
      times(16, async (n) => [
        await sandbox.start(['skills', 'record', 'docs', '--outcome', 'failed', '--task', `task-${n}`, '--json']),
        await sandbox.start([
          'skills',
          'propose',
          'docs',
          '--from',
          `drafts/${n}.md`,
          '--evidence',
          `task-${n}`,
          '--json',
        ]),
      ]),
    )
    expect(done.flat().filter(({ code }) => code !== 0)).to.eql([])
    expect(sandbox.ok('skills', 'telemetry').items.find(({ skill }) => skill === 'docs').failed).to.equal(16)
    const listed = sandbox.ok('skills', 'proposals', '--all').items.map(({ id }) => id)
    expect(listed).to.include.members(done.map(([, proposal]) => proposal.json.id))
    expect(await faultCodes(sandbox)).to.eql([])
  })

  it('give one winner when 16 apply three rival proposals, and keep each denial', async () => {
    const sandbox = ready.copy()
    const done = await Promise.all(times(16, (n) => sandbox.start(promote(rivals[n % 3]))))
    const [winners, losers] = [0, 1].map((wanted) => done.filter(({ code }) => code === wanted))
    expect([winners.length, losers.length]).to.eql([1, 15])
    for (const { json } of losers) expect(failedGates(json)).to.eql(['current-base'])
    expect(sandbox.read(DOCS)).to.equal(sandbox.read(`drafts/${rivals.indexOf(winners[0].json.proposal)}.md`))
    const stored = readdirSync(sandbox.path('.craik/ledger/skills/docs'))
    expect(stored).to.include.members(done.map(({ json }) => `${json.receipt.slice(-64)}.json`))
    expect(await faultCodes(sandbox)).to.eql([])
  })

  async function pausedAt(test, sandbox, id, step) {
    needs(test, 'SIGSTOP', process.platform !== 'win32')
    const running = sandbox.start(promote(id), injecting('pause', step))
    await once(running.child.stderr, 'data')
    return { running }
  }

  /** Gives the command once it has asked for the lock. */
  async function waiting(sandbox, id) {
    const running = sandbox.start(promote(id), injecting('edit', 'rm .*locks', { FAULT_FILE: 'asked' }))
    await once(running.child.stderr, 'data')
    return { running }
  }

  it('wait for a holder that is paused, however stale its lock looks', async function () {
    const sandbox = ready.copy()
    const first = await pausedAt(this, sandbox, rivals[0], 'rename .*journal')
    const aMinuteAgo = new Date(Date.now() - 60_000)
    for (const claim of readdirSync(sandbox.path(LOCK))) utimesSync(sandbox.path(LOCK, claim), aMinuteAgo, aMinuteAgo)
    const second = await waiting(sandbox, rivals[1])
    await setTimeout(300)
    first.running.child.kill('SIGCONT')
    expect([(await first.running).code, (await second.running).code]).to.eql([0, 1])
    expect(await faultCodes(sandbox)).to.eql([])
  })

  it('finish the install of one that has died since they began', async function () {
    const sandbox = ready.copy()
    const second = await pausedAt(this, sandbox, lint, 'writeFile .*locks')
    expect(sandbox.run(promote(rivals[0]), injecting('kill', 'rename .*SKILL.md')).stderr).to.include('struck')
    second.running.child.kill('SIGCONT')
    expect((await second.running).code).to.equal(0)
    expect([sandbox.read(DOCS), await faultCodes(sandbox)]).to.eql([sandbox.read('drafts/0.md'), []])
  })

  it("take over another machine's lock only once it is old", async () => {
    const sandbox = ready.copy().write({ [`${LOCK}/elsewhere.99999999.x`]: '', [`${LOCK}/.DS_Store`]: '' })
    const { running } = await waiting(sandbox, lint)
    await setTimeout(300)
    expect(running.child.exitCode).to.equal(null)
    utimesSync(sandbox.path(LOCK, 'elsewhere.99999999.x'), 0, 0)
    expect((await running).code).to.equal(0)
  })
})

describe('caches', () => {
  const QUESTIONS = [
    ['status'],
    ['skills', 'list'],
    ['skills', 'proposals'],
    ['skills', 'history'],
    ['skills', 'telemetry'],
    ['receipts'],
  ]
  const INDEXES = '.craik/local/indexes'
  const DAMAGE = {
    deleted: () => null,
    'cut short': (text) => text.slice(0, text.length / 2),
    'edited into other valid JSON': (text) => text.replaceAll('docs', 'lint').replaceAll(':1', ':7'),
  }
  const answers = (sandbox) =>
    Promise.all(QUESTIONS.map((words) => sandbox.start([...words, '--json']).then(({ code, json }) => [code, json])))

  let sandbox, expected, caches
  before(async () => {
    sandbox = initialised({ ...skillFiles('docs'), ...skillFiles('lint') })
    sandbox.ok('skills', 'record', 'docs', '--outcome', 'failed')
    proposed(sandbox.write({ [DOCS]: skillText('docs', 'New.') }))
    // Nothing is cached about a file that changed in the last two seconds.
    await setTimeout(2100)
    expected = await answers(sandbox)
    caches = sandbox.files(INDEXES)
    expect(Object.keys(caches).length).to.be.above(4)
  })

  for (const [how, damage] of Object.entries(DAMAGE)) {
    it(`change no answer when ${how}`, async () => {
      sandbox.write(Object.fromEntries(Object.entries(caches).map(([path, text]) => [path, damage(text)])))
      expect(await answers(sandbox)).to.eql(expected)
    })
  }

  it('change no answer when they can be neither read nor written', async () => {
    sandbox.write({ [INDEXES]: null })
    for (const path of Object.keys(caches)) mkdirSync(sandbox.path(path), { recursive: true })
    expect(await answers(sandbox)).to.eql(expected)
  })
})
