import { expect } from 'chai'
import { enrolled, initialised } from '../support/project.ts'
import { BIN, Sandbox } from '../support/sandbox.ts'
import { ordinaryLog } from './corpus/logs.ts'
import { maker } from './corpus/make.ts'

const token = `ghp_${maker(3).alnum(36)}`

describe('craik redact', () => {
  it('filters outside a repository, and keeps a BOM and line ends', () => {
    const done = new Sandbox().run(['redact'], { input: `\uFEFFone ${token}\r\n\r\ntwo é` })
    expect(done).to.include({ code: 0, stderr: '', stdout: '\uFEFFone [redacted:token]\r\n\r\ntwo é' })
  })

  it('answers one document with --json', () => {
    expect(new Sandbox().run(['redact', '--json'], { input: token }).json).to.eql({ text: '[redacted:token]' })
  })

  it('lets no token through in UTF-16, as PowerShell writes it', () => {
    const { stdout } = new Sandbox().run(['redact'], { input: Buffer.from(`a ${token} b`, 'utf16le') })
    expect(stdout.replaceAll('\0', '')).to.equal('a [redacted:token] b')
  })

  it('streams more than its heap could hold, with line ends or without', () => {
    for (const input of [ordinaryLog(2e5).repeat(200), 'word '.repeat(8e6)]) {
      const done = new Sandbox().exec(process.execPath, ['--max-old-space-size=24', BIN, 'redact'], { input })
      expect(done.code, done.stderr).to.equal(0)
      expect(done.stdout.length).to.be.closeTo(input.length, input.length / 100)
    }
  })

  describe('in a repository', () => {
    let sandbox
    before(() => {
      sandbox = initialised()
      enrolled(sandbox, ['alice'], "redact: ['ACME-\\d+', '(z+)+$']")
    })

    it('applies the signed patterns and makes paths relative', () => {
      const input = `ACME-12 in ${sandbox.path('a.ts')}\n`
      expect(sandbox.run(['redact'], { input }).stdout).to.equal('[redacted:policy] in a.ts\n')
    })

    it('stops a pattern that hangs, in a filter, a record and an error alike', async () => {
      const text = `${'z'.repeat(60)}!`
      const filter = sandbox.start(['redact'])
      filter.child.stdin.end(text)
      const others = [
        ['skills', 'record', 'docs', '--outcome', 'failed', '--task', text],
        ['receipts', text],
      ]
      for (const done of await Promise.all([filter, ...others.map((args) => sandbox.start(args))])) {
        expect(done).to.include({ code: 2, stdout: '' })
        expect(done.stderr).to.contain('pattern 2 took too long').and.not.contain('zzz')
      }
    })
  })
})
