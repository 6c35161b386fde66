import { request } from 'node:http'
import { initialised } from './project.ts'

/** An initialised repository whose remote gives it this name. */
export function named(name, sandbox = initialised()) {
  sandbox.git('config', 'remote.origin.url', `git@example.com:${name}.git`)
  return sandbox
}

const running = new Set()

/** Ends every server that this process started. */
export async function stopServers() {
  for (const { child } of running) child.kill()
  await Promise.all(running)
  running.clear()
}

/** One request, with exactly these headers, which `fetch` would not allow. */
export function ask(port, method, path, headers = {}, body?) {
  return new Promise((resolve, reject) => {
    const sent = request({ host: '127.0.0.1', port, method, path, headers }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString()
      const json = response.headers['content-type']?.startsWith('application/json') ? JSON.parse(text) : undefined
      resolve({ status: response.statusCode, headers: response.headers, text, json })
    })
    sent.on('error', reject).end(typeof body === 'object' ? JSON.stringify(body) : body)
  })
}

/** The real server on a free port, run by the first sandbox's user, and a client with the browser's token. */
export async function serving(sandbox, ...others) {
  const run = sandbox.start(['serve', ...[sandbox, ...others].map(({ root }) => root), '--port', '0', '--json'])
  running.add(run)
  const address = JSON.parse(await new Promise((resolve) => run.child.stdout.once('data', resolve)))
  if (address.error) throw new Error(address.error.message)
  const as =
    (token) =>
    (line, body?, headers = {}) =>
      ask(address.port, ...line.split(' '), { authorization: `Bearer ${token}`, ...headers }, body)
  const send = as(address.link.split('#token=')[1])
  const ok = async (line, body?) => {
    const { status, text, json } = await send(line, body)
    if (status !== 200) throw new Error(`${line} answered ${status}: ${text}`)
    return json
  }
  const add = (repoId, description, more = {}) =>
    ok('POST /api/learnings', { repoId, action: 'add', rule: { description, ...more } })
  return { ...address, run, as, send, ok, add }
}

/** Descriptions that are too unlike each other to merge. */
export const distinctRule = (number) =>
  `Prefer ${[3, 5, 7].map((factor) => `w${(number * factor).toString(36)}x${factor}`).join(' ')}`
