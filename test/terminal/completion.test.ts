import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { expect } from 'chai'
import { initialised, skillFiles } from '../support/project.ts'
import { BIN, freshFolder, needs, Sandbox } from '../support/sandbox.ts'

/** What is typed before Tab, and the line after it. */
const TABS = [
  ['craik ski', 'craik skills'],
  ['craik skills roll', 'craik skills rollback'],
  ['craik skills rollback do', 'craik skills rollback docs'],
  ['craik skills rollback docs --rat', 'craik skills rollback docs --rationale'],
  ['craik skills rollback docs --reason beh', 'craik skills rollback docs --reason behavior_regression'],
  ['craik skills rollback docs --reason=beh', 'craik skills rollback docs --reason=behavior_regression'],
  ["craik skills rollback --rationale 'a b' rel", "craik skills rollback --rationale 'a b' release"],
  ['true; craik connect git', 'true; craik connect github'],
  ['craik login --key note', 'craik login --key notes.txt'],
]

describe('craik completion', () => {
  let sandbox, env
  before(() => {
    sandbox = initialised({ ...skillFiles('docs'), ...skillFiles('release'), 'notes.txt': '' })
    const folder = freshFolder()
    symlinkSync(BIN, join(folder, 'craik'))
    env = { PATH: folder + delimiter + sandbox.env.PATH, LANG: 'C.UTF-8' }
  })

  const offered = (line, where = sandbox) =>
    where.ok('completion', 'bash', `--line=${line}`).items.map(({ word }) => word)

  it('offers commands, values and skills where each belongs', () => {
    expect(offered('craik ')).to.include.members(['review', 'skills']).and.not.include('rollback')
    expect(offered('craik completion ')).to.eql(['bash', 'zsh', 'fish', 'powershell'])
    expect(offered('craik skills record docs --outcome f')).to.eql(['failed'])
    expect(offered('craik approve docs ')).to.eql(['docs', 'release'])
    expect(offered('craik constructor ')).to.eql([])
    expect(offered('craik skills history ', new Sandbox())).to.eql([])
  })

  it('offers no flag that is used up, ruled out or hidden', () => {
    expect(offered('craik skills promote docs --apply ')).to.have.members(['--json', '--help'])
    expect(offered('craik skills promote docs --dry-run --a')).to.eql([])
    expect(offered('craik verify --trust x --t')).to.eql(['--trust'])
    expect(offered('craik completion bash --l')).to.eql([])
  })

  it('offers no name that a shell would read as more than a word', () => {
    const copy = sandbox.copy()
    mkdirSync(copy.path('.craik/ledger/skills/d$(id)'))
    expect(offered('craik skills history d', copy)).to.eql(['docs'])
  })

  for (const [shell, start, load] of [
    ['bash', 'bash --norc', 'eval "$(craik completion bash)"'],
    ['zsh', 'zsh -f', 'autoload compinit; compinit -u -D; eval "$(craik completion zsh)"'],
    ['fish', 'fish --no-config', 'set fish_autosuggestion_enabled 0; craik completion fish | source'],
  ]) {
    it(`completes at a Tab in ${shell}`, async function () {
      needs(this, 'tmux')
      needs(this, shell)
      const socket = join(freshFolder(), 'tmux')
      const tmux = (...args) => sandbox.exec('tmux', ['-S', socket, ...args], { env }).stdout
      const shows = async (text) => {
        for (let tries = 0; tries < 400 && !tmux('capture-pane', '-p').includes(text); tries++) await pause(50)
        expect(tmux('capture-pane', '-p')).to.contain(text)
      }
      tmux('new-session', '-d', '-x', '200', ...start.split(' '))
      try {
        tmux('send-keys', `${load}; echo lo''aded`, 'Enter')
        await shows('loaded')
        for (const [typed, completed] of TABS) {
          tmux('send-keys', 'C-u', typed, 'Tab')
          await shows(completed)
        }
      } finally {
        tmux('kill-server')
      }
    })
  }

  it('completes in PowerShell', function () {
    needs(this, 'pwsh')
    const lines = [...TABS.slice(0, -1).map(([typed]) => typed), 'craik skills history ']
    const script = `craik completion powershell | Out-String | Invoke-Expression
      $env:LINES_TYPED -split "\`n" | ForEach-Object { (TabExpansion2 $_ $_.Length).CompletionMatches[0].CompletionText }`
    const quiet = {
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    }
    const { output } = sandbox.exec('pwsh', ['-NoProfile', '-Command', script], {
      env: { ...env, ...quiet, LINES_TYPED: lines.join('\n') },
    })
    expect(output.trim().split('\n')).to.eql([...TABS.slice(0, -1).map(([, line]) => line.split(' ').at(-1)), 'docs'])
  })
})
