// Starts the command line from the bytecode that the build made, if this is the Node that it was made for.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { bytecodeFolder, moduleScript } from '../system/precompiled.ts'

const bytecode = bytecodeFolder(__dirname)
const nodeRequire = createRequire(__filename)
const loaded = new Map<string, { exports: unknown }>()
const requireChunk = Object.assign((id: string) => (id.startsWith('./main') ? chunk(id) : nodeRequire(id)), nodeRequire)

function chunk(id: string): unknown {
  if (!loaded.has(id)) {
    const path = join(__dirname, id)
    const own = { exports: {} }
    loaded.set(id, own)
    moduleScript(path, readFileSync(join(bytecode, `${id}.bin`))).runInThisContext()(
      own.exports,
      requireChunk,
      own,
      path,
      __dirname,
    )
  }
  return loaded.get(id)?.exports
}

if (existsSync(bytecode)) chunk('./main.cjs')
else nodeRequire('./main.cjs')
