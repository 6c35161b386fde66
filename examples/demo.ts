// The whole loop, through the real command, with no model, keychain or network.
import chalk from 'chalk'
import { craik, explore, quoted, run } from './demo-machine.ts'

let steps = 0
function step(title: string): void {
  console.log(`\n${chalk.bold(`${++steps}. ${title}`)}`)
}

/** `line` is split at spaces, and each of `phrases` takes the place of a `_`. */
function show(line: string, phrases: string[] = [], exit = 0): void {
  const args = line.split(' ').map((word) => (word === '_' ? phrases.shift()! : word))
  console.log(`\n${chalk.cyan(`$ craik ${args.map(quoted).join(' ')}`)}\n${craik(args, exit).trimEnd()}`)
}

run('git', ['init', '-q'])

step('alice sets craik up. It makes her a key, and adopts the skills as they are')
show('init --operator alice --runner _', ['node tools/agent.mjs'])

step('Agents use the docs skill. It mostly works, but one page has dead links')
show('skills record --file uses/first-week.jsonl')
show('skills record docs --outcome failed --task page-21 --signal _', ['link-check:failed:2 dead links'])

step('A fix is proposed, with that failure as its evidence')
show('skills propose docs --from drafts/docs.md --title _ --benefit _ --evidence page-21', [
  'Remove dead links',
  'Pages ship without dead links',
])

step('Promotion is denied: nobody has replayed or approved it')
show('skills promote skill_proposal_docs --apply', [], 1)

step("Both versions are replayed on the skill's fixtures")
show('skills eval skill_proposal_docs')

step('alice sees the change, and signs it')
show('approve skill_proposal_docs')

step('Now every gate holds')
show('skills promote skill_proposal_docs --apply')

step('In use, the new version also removes links to other sites, which no fixture tried')
show('skills record --file uses/second-week.jsonl')
show('skills telemetry')
show('status --check', [], 1)

step('alice rolls back to the old bytes')
show('skills rollback skill_docs --reason behavior_regression --rationale _ --evidence page-30 --apply', [
  'It removes links to other sites',
])

step('Each step left a receipt, and anyone can check them')
show('skills history')
show('verify')

step('A better fix is waiting for you')
show('skills propose docs --from drafts/docs-again.md --title _ --benefit _ --evidence page-30', [
  'Remove only dead links',
  'Outside links stay',
])

const commands = [...explore, 'craik skills proposals skill_proposal_docs', 'craik review']
console.log(
  `\n${chalk.bold('Keep exploring.')} This craik has a home and a key of its own, and a script answers for the passphrase.\n`,
)
console.log(commands.map((command) => `  ${chalk.cyan(command)}`).join('\n'))
