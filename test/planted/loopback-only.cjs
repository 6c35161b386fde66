// Preloaded, because the test gives nonsense to flags that it knows nothing of, and one of them may name a host.
const dns = require('node:dns')
const net = require('node:net')

const isLoopback = (host) => ['localhost', '127.0.0.1', '::1'].includes(host)
const { lookup } = dns
const { connect } = net.Socket.prototype

dns.lookup = (host, ...rest) =>
  isLoopback(host) ? lookup(host, ...rest) : process.nextTick(rest.at(-1), new Error(`getaddrinfo ENOTFOUND ${host}`))
net.Socket.prototype.connect = function (...args) {
  const { host = 'localhost' } = [args[0]].flat()[0]
  if (!isLoopback(host)) throw new Error(`connect ENETUNREACH ${host}`)
  return connect.apply(this, args)
}
