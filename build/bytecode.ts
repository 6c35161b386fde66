import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { bytecodeFolder, moduleScript } from '../src/system/precompiled.ts'

/** Compiles every function of the command line's chunks, for `src/terminal/launch.ts`. */
export function writeBytecode(): void {
  const folder = bytecodeFolder('dist')
  mkdirSync(folder)
  for (const name of readdirSync('dist').filter((each) => each.startsWith('main'))) {
    setFlagsFromString('--no-lazy')
    const script = moduleScript(join('dist', name))
    // V8 takes bytecode only under the flags that it was saved with.
    setFlagsFromString('--lazy')
    writeFileSync(join(folder, `${name}.bin`), script.createCachedData())
  }
}
