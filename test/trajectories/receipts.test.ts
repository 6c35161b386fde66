import { expect } from 'chai'
import { fileOf, hashOf, story } from './story.ts'

describe('craik receipts', () => {
  let told, sandbox
  before(() => ({ sandbox } = told = story()))
  const ids = (...flags) => sandbox.ok('receipts', ...flags).items.map(({ id }) => id)

  it('lists every file of the ledger, newest first', () => {
    const { items, total } = sandbox.ok('receipts')
    const stored = Object.keys(sandbox.files('.craik/ledger')).map((path) => path.slice(-69, -5))
    expect(items.map(({ id }) => hashOf(id))).to.have.members(stored)
    expect(items.map(({ time }) => time)).to.eql(
      items
        .map(({ time }) => time)
        .toSorted()
        .toReversed(),
    )
    expect(sandbox.ok('receipts', '--limit', '1')).to.eql({ items: [items[0]], total })
    expect(items[0].id).to.equal(told.rollback.receipt)
  })

  it('filters by action, status, skill, actor and time', () => {
    expect(ids('--action', 'promotion')).to.eql([told.promotion.receipt, told.denied])
    expect(ids('--status', 'denied', '--actor', 'ALICE', '--since', '1h')).to.eql([told.denied])
    expect(ids('--skill', 'release-notes')).to.have.length(3)
    expect(ids('--actor', 'bob')).to.eql([])
    expect(ids('--since', '2999-01-01')).to.eql([])
    for (const flags of [['--since', '2026-02-30'], ['--skill', 'none'], ['--action', 'none'], ['review_0000000000']]) {
      expect(sandbox.run(['receipts', ...flags]).code, flags.join(' ')).to.equal(2)
    }
  })

  it('shows one by a shortened id, with what it names and what names it', () => {
    const { id, receipt, links, linkedFrom } = sandbox.ok('receipts', told.proposal.slice(0, 25))
    expect(id).to.equal(told.proposal)
    expect(receipt).to.eql({ id, ...JSON.parse(sandbox.read(fileOf(id))) })
    expect(links.map(({ relation }) => relation)).to.eql(['evidence', 'evidence', 'parent', 'policy'])
    expect(linkedFrom.map(({ action }) => action)).to.eql(['promotion', 'replay', 'review', 'decision', 'promotion'])
    expect(sandbox.run(['receipts', told.denied]).stdout).to.contain('- replay: ')
  })

  it('finds the receipts that name a task or a telemetry record', () => {
    const [evidence] = sandbox.ok('receipts', 'DOC-12').linkedFrom
    expect(evidence).to.include({ action: 'evidence', task: 'DOC-12' })
    expect(sandbox.ok('receipts', told.use.slice(0, 22))).to.eql({ id: told.use, linkedFrom: [evidence] })
  })

  it('leaves out an edited receipt, says so and exits 3', () => {
    const edited = sandbox.copy()
    edited.write({ [fileOf(told.denied)]: edited.read(fileOf(told.denied)).replace('denied', 'applied') })
    const done = edited.run(['receipts', '--json'])
    expect(done.code).to.equal(3)
    expect(done.json).to.include({ damaged: 1, total: ids().length - 1 })
    expect(edited.run(['receipts', told.denied]).code).to.equal(3)
  })

  it('calls a review and its decision invalid once the signature is gone', () => {
    const unsigned = sandbox.copy()
    const [signature] = ids('--action', 'signature')
    unsigned.write({ [`.craik/ledger/signatures/${hashOf(signature)}.json`]: null })
    expect(unsigned.ok('receipts', '--status', 'invalid').items.map(({ action }) => action)).to.have.members([
      'review',
      'decision',
    ])
  })

  it('shows control codes in a title as text', () => {
    const marked = sandbox.copy()
    const { id } = marked.ok('skills', 'propose', 'docs', '--from', 'drafts/docs-again.md', '--title', 'a\x1B[2Jb')
    for (const args of [[], [id]]) expect(marked.run(['receipts', ...args]).stdout).to.contain('a<U+001B>[2Jb')
  })
})
