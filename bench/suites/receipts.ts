import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { CRAIK, type Bench, type Program } from '../harness.ts'

export default async function receipts(bench: Bench): Promise<void> {
  for (const size of bench.sizes) {
    const cwd = await bench.project(size)
    const craik = (...args: string[]): Program => ({ argv: [...CRAIK, ...args], cwd })
    const [{ id }] = JSON.parse(bench.run(craik('receipts', '--action', 'review', '--json'))).items

    bench.againstBareNode(`${size}: receipts`, craik('receipts'))
    bench.againstBareNode(`${size}: receipts --skill`, craik('receipts', '--skill', 'skill-1'))
    bench.againstBareNode(`${size}: receipts ID`, craik('receipts', id))
    bench.againstBareNode(`${size}: trajectories export SKILL`, craik('trajectories', 'export', 'skill-1'))
    // The other suites share this project.
    rmSync(join(cwd, '.craik/ledger/exports'), { recursive: true })
  }
}
