import { expect } from 'chai'
import { askRunner } from '../../src/replay/ask.ts'
import { repoAt } from '../../src/system/repo.ts'
import { Sandbox } from '../support/sandbox.ts'

describe('a plain question to the runner', () => {
  const script = 'process.argv[2] ? process.exit(9) : process.stdin.pipe(process.stdout)'
  const ask = (runner) =>
    askRunner({ repo: repoAt(Sandbox.with({ 'echo.js': script }).root), settings: { runner }, prompt: 'Why?' })

  it("gives the runner's answer", async () => {
    expect(await ask('node echo.js')).to.equal('Why?')
  })

  it('names a runner that fails, or that has no model', async () => {
    const refusal = (runner) => ask(runner).catch(({ code, message }) => `${code}: ${message}`)
    expect(await refusal('node echo.js fail')).to.match(/^environment: .* exited with 9/)
    expect(await refusal('static')).to.match(/^usage: .*static/)
  })
})
