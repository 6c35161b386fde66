// npm run bench [-- SUITE... --size tiny|usual|large --keep FOLDER]
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { Bench, type Suite } from './harness.ts'
import { SIZES, type Size } from './sizes.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { size: { type: 'string', multiple: true }, keep: { type: 'string' } },
})
const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''))
const sizes = (values.size ?? Object.keys(SIZES)) as Size[]
const unknown = positionals.find((name) => !all.includes(name)) ?? sizes.find((size) => !(size in SIZES))
if (unknown)
  throw new Error(`"${unknown}" is not a suite (${all.join(', ')}) or a size (${Object.keys(SIZES).join(', ')}).`)

const scratch = values.keep ?? mkdtempSync(join(tmpdir(), 'craik-bench-'))
mkdirSync(scratch, { recursive: true })
console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}`)
const bench = new Bench(realpathSync(scratch), sizes)
try {
  for (const name of positionals.length > 0 ? positionals : all) {
    console.log(`\n## ${name}`)
    const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite }
    await suite(bench)
  }
  console.log(`\n${bench.misses === 0 ? 'Every target holds.' : `${bench.misses} missed.`}`)
} finally {
  if (!values.keep) rmSync(scratch, { recursive: true })
}
