// A stand-in for the four routes of GitHub's API that craik uses, and events made from Octokit's example payloads.
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

const EXAMPLES = createRequire(import.meta.url)('@octokit/webhooks-examples')
const REPO = '/repos/Codertocat/Hello-World'
export const TOKEN = 'a-token-for-tests'

export const examplesOf = (name) => structuredClone(EXAMPLES.find((event) => event.name === name).examples)

let lastId = 492_700_400
function commentEvent(name, body, fields) {
  const event = examplesOf(name).find(({ action }) => action === 'created')
  const id = ++lastId
  Object.assign(event.comment, { id, body, html_url: event.comment.html_url.replace(/\d+$/, id), ...fields })
  event.repository.default_branch = 'main'
  return event
}

/** No example comments on a pull request's conversation, so the issue is that of an example that is one. */
export function inConversation(body, fields = {}) {
  const { issue } = examplesOf('issues').find((event) => event.issue.pull_request)
  return { ...commentEvent('issue_comment', body, fields), issue }
}

export const onDiff = (body, fields = {}) => commentEvent('pull_request_review_comment', body, fields)

export async function standIn() {
  const github = {
    permissions: { Codertocat: 'write' },
    /** Each with the `list` route that shows it, and the `route` that posted it. */
    comments: [],
    /** Requests whose method and path match are refused. */
    broken: undefined,
    url: '',
    close: () => server.close(),
  }
  function answer(method, { pathname, searchParams }, body): [number, unknown] {
    const path = pathname.replace(REPO, '')
    if (github.broken?.test(`${method} ${path}`)) return [403, { message: 'Resource not accessible by integration' }]
    const [, login] = /^\/collaborators\/([^/]+)\/permission$/.exec(path) ?? []
    if (login) return [200, { permission: github.permissions[login] ?? 'none' }]
    const [, list, replies] = /^(\/(?:issues|pulls)\/2\/comments)(\/\d+\/replies)?$/.exec(path) ?? []
    if (list && method === 'GET') {
      const [size, page] = [Number(searchParams.get('per_page') ?? 30), Number(searchParams.get('page') ?? 1)]
      return [200, github.comments.filter((each) => each.list === list).slice((page - 1) * size, page * size)]
    }
    if (!list || list.startsWith('/pulls') !== Boolean(replies)) return [404, { message: 'Not Found' }]
    github.comments.push({ list, route: path, body: JSON.parse(body).body, user: { type: 'Bot' } })
    return [201, github.comments.at(-1)]
  }
  const server = createServer(async (request, response) => {
    const [status, json] =
      request.headers.authorization === `Bearer ${TOKEN}`
        ? answer(request.method, new URL(request.url, github.url), await text(request))
        : [401, { message: 'Bad credentials' }]
    response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(json))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  github.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return github
}
