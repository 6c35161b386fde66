import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DOCS, enrolled, initialised, proposed, skillText } from './project.ts'

export const EVALS = '.claude/skills/docs/evals/evals.json'

/** A fixture that passes when the answer holds this word. */
export const wants = (word, more = {}) => ({
  id: word,
  prompt: `Say ${word}`,
  checks: [{ type: 'contains', value: word }],
  ...more,
})

/** Notes the call, runs `$MISCHIEF` if there is any, and answers with the skill's text. */
const RUNNER = `prompt=$(cat)
skill=$(cat "$CRAIK_SKILL_DIR/SKILL.md" 2>/dev/null | tail -1)
echo "$skill" >> "$HOME/calls"
eval "$MISCHIEF"
echo "$skill"
`

/** A project whose skill `docs` says `one two`, with a shell script for a runner and `policy` as further YAML. */
export function replayProject(fixtures, policy = '', files = {}) {
  const all = { [DOCS]: skillText('docs', 'one two'), [EVALS]: JSON.stringify(fixtures), 'run.sh': RUNNER, ...files }
  const sandbox = initialised(all, '--runner', 'sh run.sh')
  if (policy) enrolled(sandbox, ['alice'], `runner: sh run.sh\n${policy}`)
  return sandbox.commit()
}

/** Proposes that the skill say this, with these fixtures if any are given. */
export function saying(sandbox, body, fixtures?) {
  sandbox.write({ [DOCS]: skillText('docs', body), ...(fixtures && { [EVALS]: JSON.stringify(fixtures) }) })
  return proposed(sandbox)
}

export const evaluate = (sandbox, id, flags = [], env = {}) =>
  sandbox.run(['skills', 'eval', id, '--json', ...flags], { env })

/** What the skill said in each call of the runner so far. */
export function calls({ home }) {
  const path = join(home, 'calls')
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []
}
