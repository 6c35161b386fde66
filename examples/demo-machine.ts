// A scratch machine for the demo: a copy of the example project, a home, and a key whose passphrase a script gives.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import chalk from 'chalk'

const WINDOWS = process.platform === 'win32'
const PASSPHRASE = 'only for the demo'
const CRAIK = fileURLToPath(new URL('../bin/craik.cjs', import.meta.url))

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'craik-demo-')))
const [home, bin, project] = ['home', 'bin', 'handbook'].map((name) => join(scratch, name)) as [string, string, string]
for (const folder of [home, bin]) mkdirSync(folder)
cpSync(new URL('handbook', import.meta.url), project, { recursive: true })

const own = {
  ...Object.fromEntries(['HOME', 'USERPROFILE'].map((name) => [name, home])),
  // Empty, so that the real user's folders, keychain and agent are out of reach.
  ...Object.fromEntries(
    ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'APPDATA', 'LOCALAPPDATA', 'DBUS_SESSION_BUS_ADDRESS', 'SSH_AUTH_SOCK'].map(
      (name) => [name, ''],
    ),
  ),
  SSH_ASKPASS: writeScript('askpass', `echo ${PASSPHRASE}`),
  SSH_ASKPASS_REQUIRE: 'force',
}
const settings = Object.entries(own).map(([name, value]) =>
  WINDOWS ? `set "${name}=${value}"` : `export ${name}=${quoted(value)}`,
)
writeScript(
  'craik',
  [...settings, `${quoted(process.execPath)} ${quoted(CRAIK)} ${WINDOWS ? '%*' : '"$@"'}`].join('\n'),
)

function writeScript(name: string, body: string): string {
  const path = join(bin, WINDOWS ? `${name}.cmd` : name)
  writeFileSync(path, `${WINDOWS ? '@echo off\nsetlocal' : '#!/bin/sh'}\n${body}\n`, { mode: 0o755 })
  return path
}

export function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  return WINDOWS ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`
}

/** The environment is built from nothing, so the demo runs the same from an agent's shell. */
export function run(program: string, args: string[], exit = 0): string {
  const env = {
    ...own,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    SystemRoot: process.env.SystemRoot,
    FORCE_COLOR: String(process.env.NO_COLOR ? 0 : chalk.level),
  }
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: project, env, encoding: 'utf8' })
  if (status === exit) return stderr + stdout
  console.error(
    error
      ? `The demo needs ${program}: ${error.message}`
      : `${stderr}${stdout}\nThat exited ${status}, and the demo expected ${exit}.`,
  )
  process.exit(1)
}

export function craik(args: string[], exit = 0): string {
  return run(process.execPath, [CRAIK, ...args], exit)
}

export const explore = WINDOWS
  ? [`set "PATH=${bin};%PATH%"`, `cd /d "${project}"`]
  : [`export PATH=${quoted(bin)}:"$PATH"`, `cd ${quoted(project)}`]
