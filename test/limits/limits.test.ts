import { expect } from 'chai'
import { initialised } from '../support/project.ts'
import { lay, PAST_LIMITS, RUNNER, SMALL_HEAP } from './cases.ts'

const stored = (sandbox) => sandbox.git('status', '--porcelain', '-uall', '.craik/ledger', '.craik/blobs')

describe('input past a limit, under a heap of 256 MB', () => {
  let project
  before(() => (project = initialised(undefined, ...RUNNER)))

  for (const [name, past] of Object.entries(PAST_LIMITS)) {
    it(`is refused and changes nothing: ${name}`, () => {
      const sandbox = project.copy()
      lay(sandbox.root, past)
      if (past.first) sandbox.ok(...past.first)
      const before = stored(sandbox)
      const done = sandbox.run([...past.args, '--json'], { env: SMALL_HEAP, input: past.input?.() })
      expect(done.code, done.output.slice(0, 500)).to.equal(2)
      expect(done.json.error.message).to.match(past.message)
      expect(stored(sandbox)).to.equal(before)
    })
  }
})
