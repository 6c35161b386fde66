import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { bytecodeFolder, moduleScript } from '../../src/system/precompiled.ts'
import { CHECKOUT, freshFolder, Sandbox } from '../support/sandbox.ts'

describe("the build's bytecode", () => {
  const dist = join(CHECKOUT, 'dist')

  it('is accepted for every chunk by the Node that made it', () => {
    const chunks = readdirSync(dist).filter((name) => name.startsWith('main'))
    const bytecodeOf = (name) => readFileSync(join(bytecodeFolder(dist), `${name}.bin`))
    const accepted = chunks.filter(
      (name) => moduleScript(join(dist, name), bytecodeOf(name)).cachedDataRejected === false,
    )
    expect(accepted).to.include('main.cjs').and.have.members(chunks)
  })

  it('is not needed, as under any other Node', () => {
    const copy = freshFolder()
    cpSync(dist, copy, { recursive: true, filter: (path) => path !== bytecodeFolder(dist) })
    const { stdout } = new Sandbox().exec(process.execPath, [join(copy, 'launch.cjs'), 'redact'], { input: 'plain\n' })
    expect(stdout).to.equal('plain\n')
  })
})
