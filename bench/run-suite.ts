// One suite in a process of its own. What a process holds slows every program that it starts, and counts in their memory.
import { Bench, type Suite } from './harness.ts'
import type { Size } from './sizes.ts'

const [name, scratch = '', ...sizes] = process.argv.slice(2)
const bench = new Bench(scratch, sizes as Size[])
const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite }
await suite(bench)
process.send?.(bench.misses)
