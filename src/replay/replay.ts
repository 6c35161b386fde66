import { join } from 'node:path'
import { CraikError, messageOf } from '../system/errors.ts'
import { failedCheck } from './checks.ts'
import { readFixtures, type Fixture } from './fixtures.ts'
import { replayForm } from './form.ts'
import { runCommand } from './runner.ts'
import { SIDES, type FixtureCounts, type ReplayOutcome, type ReplayRequest, type Side } from './types.ts'
import { inFreshFolder, withoutFixtures, writeFiles } from './workspace.ts'

export type { Arm, FixtureCounts, Progress, ReplayOutcome, ReplayRequest, ReplaySettings, Verdict } from './types.ts'

/** Runs the base's and the candidate's fixtures on both versions, and says how the candidate fared. */
export async function replay(request: ReplayRequest): Promise<ReplayOutcome> {
  if (request.settings.runner === 'static') return replayForm(request)
  const [old = [], proposed = []] = SIDES.map((side) => readFixtures(request.skill, request[side].files))
  const suite = [...new Map([...old, ...proposed].map((each) => [each.id, each])).values()].filter(
    (each) => each.checks.length > 0 && (request.filter?.(each) ?? true),
  )
  const unseen = commandsOf(suite).filter((command) => !commandsOf(old).includes(command))
  if (unseen.length > 0 && !(await request.allowCommands(unseen))) {
    throw new CraikError('not-allowed', 'The candidate brings commands that nobody has seen.', 'craik review')
  }
  const fixtures: FixtureCounts[] = []
  const outcome = (verdict: ReplayOutcome['verdict'], summary: string): ReplayOutcome => {
    const runs = fixtures.reduce((sum, each) => sum + each.base.runs + each.candidate.runs, 0)
    return {
      verdict,
      formOnly: false,
      runs,
      graded: suite.length,
      fixtures,
      details: { summary: request.redact(summary) },
    }
  }
  try {
    for (const fixture of suite) {
      const counts = { id: fixture.id, base: { passed: 0, runs: 0 }, candidate: { passed: 0, runs: 0 } }
      for (const side of SIDES) {
        counts[side] = { passed: Number(await passes(request, fixture, side)), runs: 1 }
        for (const earlier of request.earlier.flat().filter(({ id }) => id === fixture.id)) {
          counts[side].passed += earlier[side].passed
          counts[side].runs += earlier[side].runs
        }
      }
      fixtures.push(counts)
    }
  } catch (error) {
    return outcome('error', messageOf(error))
  }
  const worse = fixtures.filter((each) => each.candidate.passed < each.base.passed).length
  const better = fixtures.filter((each) => each.candidate.passed > each.base.passed).length
  return outcome(worse ? 'regressed' : better ? 'improved' : 'held', `${better} better, ${worse} worse`)
}

function commandsOf(fixtures: Fixture[]): string[] {
  return fixtures.flatMap(({ checks }) => checks.filter(({ type }) => type === 'command').map(({ value }) => value))
}

function passes(request: ReplayRequest, fixture: Fixture, side: Side): Promise<boolean> {
  const timeoutSeconds = request.settings.replay?.timeoutSeconds ?? 600
  return inFreshFolder(async (cwd) => {
    const skillFolder = join(cwd, '.agents', 'skills', request.skill)
    writeFiles(cwd, fixture.inputs)
    writeFiles(skillFolder, withoutFixtures(request[side].files))
    const input = await runCommand(
      request.repo,
      request.settings.runner,
      cwd,
      fixture.prompt,
      skillFolder,
      timeoutSeconds,
    )
    const run = { cwd, input, timeoutSeconds, env: { ...process.env, CRAIK_SKILL_DIR: skillFolder } }
    for (const check of fixture.checks) if (await failedCheck(check, run)) return false
    return true
  })
}
