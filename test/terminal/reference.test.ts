import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { commandFiles } from '../../build/bundle.ts'
import { reference } from '../../build/reference.ts'
import { CHECKOUT } from '../support/sandbox.ts'

const read = (path) => readFileSync(join(CHECKOUT, path), 'utf8')

describe('the command reference', () => {
  it('is what the manifest gives, and has every command', () => {
    const page = read('docs/commands.md')
    expect(page, 'run npm run build').to.equal(reference(JSON.parse(read('oclif.manifest.json'))))
    expect(page.match(/(?<=^## craik ).*/gm)).to.have.members(commandFiles().map(([name]) => name))
    expect(page).to.contain('- `--trust ID...`: ').and.contain('- `--format text|github`: ')
  })

  // The build has just rewritten the file, so only git still knows a stale one.
  it('is up to date in git', () => {
    const { stdout } = spawnSync('git', ['diff', '--', 'docs/commands.md'], { cwd: CHECKOUT, encoding: 'utf8' })
    expect(stdout, 'run git add docs/commands.md').to.equal('')
  })
})
