import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'chai'
import { handbook } from '../support/project.ts'
import { BIN, CHECKOUT, needs } from '../support/sandbox.ts'

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(CHECKOUT, 'docs')).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'))
const textOf = (page) => readFileSync(join(CHECKOUT, page), 'utf8')
const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

describe('the manual', () => {
  let base
  for (const page of pages) {
    const examples = [...textOf(page).matchAll(/^```sh\n([^]*?)^```/gm)].map(([, block]) => block).join('')
    if (!examples) continue
    it(`${page}: its examples run`, function () {
      needs(this, 'bash')
      const sandbox = (base ??= handbook()).copy()
      const bin = join(sandbox.home, 'bin')
      mkdirSync(bin)
      writeFileSync(join(bin, 'craik'), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, { mode: 0o755 })
      const script = examples.replaceAll(/^(.*\S) +# exits (\d+)$/gm, 'code=0; $1 || code=$$?; [ $$code = $2 ]')
      const { code, output } = sandbox.exec('bash', ['-exo', 'pipefail', '-c', script], {
        env: { PATH: bin + delimiter + sandbox.env.PATH },
      })
      expect(code, output).to.equal(0)
    })
  }

  it('has no dead link, and no page that the README leaves out', () => {
    for (const page of pages) {
      const prose = textOf(page).replaceAll(/^```[^]*?^```|`[^`\n]*`/gm, '')
      for (const [link, file, anchor] of prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
        const target = file ? join(dirname(page), file) : page
        expect(existsSync(join(CHECKOUT, target)), `${page}: ${link}`).to.equal(true)
        if (anchor) expect(anchorsOf(target), `${page}: ${link}`).to.include(anchor)
      }
      if (page !== 'README.md') expect(textOf('README.md')).to.contain(`(${page})`)
    }
  })
})
