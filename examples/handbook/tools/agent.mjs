// A runner is any command: the prompt comes on stdin, the skill is in CRAIK_SKILL_DIR, and the answer goes to stdout.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const prompt = readFileSync(0, 'utf8')
const skillFile = join(process.env.CRAIK_SKILL_DIR ?? '', 'SKILL.md')
const skill = existsSync(skillFile) ? readFileSync(skillFile, 'utf8') : ''

const isPage = (link) => existsSync(new URL(`../pages/${link}`, import.meta.url))
const keeps = (link) =>
  !skill.includes('Remove each link') ||
  isPage(link) ||
  (link.startsWith('https:') && skill.includes('Keep links to other sites'))

if (skill.includes('Start the page with a heading')) console.log(`# ${/page (\w+)/.exec(prompt)?.[1]}\n`)
for (const link of (prompt.match(/https:\S*\w|[\w-]+\.md/g) ?? []).filter(keeps))
  console.log(`See [this page](${link}).`)
