import { expect } from 'chai'
import { cloneOf, initialised } from '../support/project.ts'
import { needs, PASSPHRASE, Sandbox } from '../support/sandbox.ts'
import { ask, named, serving, stopServers } from '../support/server.ts'
import { Terminal } from '../support/terminal.ts'

describe('craik serve', () => {
  let blank
  before(() => (blank = initialised()))
  afterEach(stopServers)

  it('names each repository from its remote, and shows none of its credentials', async () => {
    const remotes = {
      'a/https': 'https://someone:hunter2@example.com/a/https.git',
      'a/scp': 'git@example.com:a/scp',
      'a/ssh': 'ssh://git@example.com:2222/group/a/ssh.git/',
      'a/windows': 'C:\\git\\a\\windows.git',
      'local/alone': 'https://someone:hunter2@example.com/alone?key=hunter2/x',
    }
    const copies = Object.values(remotes).map((url) => {
      const copy = blank.copy()
      copy.git('remote', 'add', 'upstream', url)
      return copy
    })
    const { repositories } = await serving(blank, blank, ...copies)
    expect(repositories).to.deep.equal([...Object.keys(remotes), 'local/repo'])
  })

  it('says why it cannot start', async () => {
    const { port } = await serving(blank)
    const guest = cloneOf(blank)
    for (const [sandbox, args, code, words] of [
      [blank, ['--port', String(port)], 5, 'is in use'],
      [blank, ['--port', '70000'], 2, '65535'],
      [blank, ['nowhere'], 2, 'no folder nowhere'],
      [blank, [Sandbox.with().root], 2, 'not set up'],
      [blank, ['.', blank.copy().root], 2, 'are both local/repo'],
      [guest, [], 4, 'A guest'],
      [new Sandbox(), [blank.root], 4, 'not logged in'],
    ]) {
      const done = sandbox.run(['serve', '--json', ...args])
      expect(done.json.error.message).to.contain(words)
      expect(done.code).to.equal(code)
    }
  })

  it('offers to sign what arrives, and goes on serving during a review, after one, and after Ctrl-C in one', async function () {
    needs(this, 'tmux')
    const web = named('acme/web', blank.copy())
    const terminal = new Terminal(web, ['serve', '--port', '0'])
    try {
      await terminal.see('#token=')
      const [, port, token] = /:(\d+)\/#token=(\S+)/.exec(terminal.screen)
      const send = (method, body?) => ask(port, method, '/api/learnings', { authorization: `Bearer ${token}` }, body)
      await send('POST', { repoId: 'acme/web', action: 'add', rule: { description: 'Validate with Zod' } })

      await terminal.answer('1 change to review in acme/web')
      await terminal.answer('Your verdict')
      await terminal.see('passphrase')
      expect((await send('GET')).json.items[0].status).to.equal('pending')
      terminal.press('C-c')

      await terminal.answer('1 change to review in acme/web')
      await terminal.see('Validate with Zod')
      await terminal.answer('Your verdict')
      await terminal.answer('passphrase', PASSPHRASE)
      await terminal.see('Still serving')
      expect((await send('GET')).json.items[0].status).to.equal('active')
    } catch (error) {
      terminal.press('C-\\')
      throw error
    }
    terminal.press('C-c')
    expect((await terminal.finish()).code).to.equal(130)
  })
})
