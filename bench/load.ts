import { connect } from 'node:net'

const CONNECTIONS = 32

/**
 * Requests a second, with each connection sending the next when it has the answer. It uses bare sockets, since an HTTP
 * client costs more than this server does, and would make a slow route look as fast as a quick one.
 */
export async function requestRate(port: number, token: string, path: string, ms: number): Promise<number> {
  const request = `GET ${path} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nAuthorization: Bearer ${token}\r\n\r\n`
  const start = performance.now()
  let answered = 0
  const connection = (): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const socket = connect(port, '127.0.0.1', () => socket.write(request))
      let awaited = 0
      socket.on('error', reject).on('close', resolve)
      socket.on('data', (bytes) => {
        if (awaited === 0) {
          const head = bytes.toString('latin1', 0, bytes.indexOf('\r\n\r\n') + 4)
          if (!head.startsWith('HTTP/1.1 200')) return void socket.destroy(new Error(`${path} answered ${head}`))
          awaited = head.length + Number(/content-length: (\d+)/i.exec(head)![1])
        }
        awaited -= bytes.length
        if (awaited > 0) return
        answered++
        if (performance.now() - start < ms) socket.write(request)
        else socket.end()
      })
    })
  await Promise.all(Array.from({ length: CONNECTIONS }, connection))
  return (1000 * answered) / (performance.now() - start)
}
