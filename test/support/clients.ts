import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'

/**
 * Points the real Claude Code and Codex of this sandbox at a scripted server, with a dummy key. The sandbox's
 * environment is built from nothing and its home is fresh, so they find no real login. Call it again on a `copy()`.
 */
export function useModelServer(sandbox, { url }) {
  Object.assign(sandbox.env, {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    SCRIPTED_API_KEY: 'dummy',
  })
  const config = `
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false
omit_skill_descriptions = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`
  mkdirSync(join(sandbox.home, '.codex'), { recursive: true })
  writeFileSync(join(sandbox.home, '.codex', 'config.toml'), config)
  return sandbox
}

/** Runs `claude` or `codex` in the sandbox. It must not block, because the server lives in this process. */
export async function runClient(sandbox, client, args, { cwd = sandbox.root, input = '', env = {} } = {}) {
  const child = spawn(client, args, { cwd, env: { ...sandbox.env, ...env }, timeout: 100_000 })
  child.stdin.end(input)
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return { code, stdout, stderr, output: stdout + stderr }
}

/**
 * One run of a connected client, with the consent that a person would give at its first start. The sandbox needs
 * `useModelServer` and `withCraikOnPath`.
 */
export function runConnected(sandbox, client, prompt) {
  if (client === 'claude') {
    return runClient(sandbox, client, [
      '-p',
      prompt,
      '--allowedTools',
      'Skill',
      'Read',
      'Edit',
      'Write',
      'Bash',
      'mcp__craik',
    ])
  }
  const config = join(sandbox.home, '.codex', 'config.toml')
  const trust = `\n[projects.${JSON.stringify(sandbox.root)}]\ntrust_level = "trusted"\n`
  if (!readFileSync(config, 'utf8').includes('trust_level')) appendFileSync(config, trust)
  // Codex offers `apply_patch` as a tool only to a model that it knows.
  const flags = ['--dangerously-bypass-hook-trust', '--sandbox', 'workspace-write', '--model', 'gpt-5.5']
  return runClient(sandbox, client, ['exec', ...flags, prompt])
}
