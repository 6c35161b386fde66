// Compiling the bundle is a quarter of a command's time, and Node 20 keeps no compiled code. So the build does it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Script } from 'node:vm'

/** Bytecode suits only the Node that made it. Any other finds none, and compiles as usual. */
export function bytecodeFolder(dist: string): string {
  return join(dist, `bytecode-${process.version}-${process.platform}-${process.arch}`)
}

/** A CommonJS file as a script that evaluates to its module function. */
export function moduleScript(filename: string, cachedData?: Buffer): Script {
  const source = readFileSync(filename, 'utf8')
  return new Script(`(function(exports,require,module,__filename,__dirname){${source}\n})`, { filename, cachedData })
}
