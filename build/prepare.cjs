// For `npm install --global GIT_URL`, npm runs this in a temporary clone. It installs no build tools there, and it
// links the global package to that clone, which it is about to delete. Both are put right before building.
const { execSync } = require('node:child_process')
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs')
const { basename, join } = require('node:path')

const clone = realpathSync('.')
if (process.env.npm_config_global === 'true' && basename(clone).startsWith('git-clone')) {
  if (!existsSync('node_modules'))
    execSync('npm ci --global=false --include=dev --ignore-scripts', { stdio: 'inherit' })
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), 'craik')
  // This runs twice, and the first time npm still needs its link.
  if (!process.env._PACOTE_NO_PREPARE_ && existsSync(installed) && realpathSync(installed) === clone) {
    unlinkSync(installed)
    mkdirSync(installed)
  }
}
execSync('npm run build', { stdio: 'inherit' })
