// The commands that write, and the first commands in a fresh clone, which has no index.
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { BARE_NODE, CRAIK, type Bench, type Program } from '../harness.ts'

const STEPS = {
  'skills propose': 'skill-1 --benefit Clearer --evidence Seen',
  'skills eval': 'skill_proposal_skill-1',
  approve: 'skill_proposal_skill-1',
  'skills promote': 'skill_proposal_skill-1 --apply',
  'skills rollback': 'skill-1 --reason other --rationale Worse --apply',
}

export default async function loop(bench: Bench): Promise<void> {
  for (const size of bench.sizes) {
    const cwd = bench.repository()
    bench.run({ argv: ['git', 'clone', '-q', await bench.project(size), 'clone'], cwd })
    const clone = join(cwd, 'clone')
    const craik = (line: string): Program => ({ argv: [...CRAIK, ...line.split(' ')], cwd: clone })
    await bench.settle()

    const prepare = (): void => rmSync(join(clone, '.craik', 'local', 'indexes'), { recursive: true, force: true })
    for (const line of ['status', 'context']) {
      const [ours, theirs] = bench.time([{ ...craik(line), prepare }, craik(line)], 1)
      bench.report({ work: `${size}: ${line}, with no index`, ours, theirs, against: 'with it' })
    }

    const steps = Object.entries(STEPS).map(([command, rest]) => craik(`${command} ${rest}`))
    const entry = join(clone, '.claude', 'skills', 'skill-1', 'SKILL.md')
    steps[0]!.prepare = () => appendFileSync(entry, `\nA rule of ${Date.now()}.\n`)
    const [theirs, ...times] = bench.time([BARE_NODE, ...steps], 5)
    for (const [index, command] of Object.keys(STEPS).entries())
      bench.report({ work: `${size}: ${command}`, ours: times[index]!, theirs, against: 'bare Node' })
    rmSync(cwd, { recursive: true })
  }
}
