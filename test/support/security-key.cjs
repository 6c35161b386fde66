// Stands in for a FIDO key behind the real ssh-keygen, which runs the program that SSH_SK_HELPER names. Its "key
// handle" is the private key. KEY_UNTOUCHED leaves the user-presence flag out of what it signs.
const { createHash, createPrivateKey, generateKeyPairSync, sign } = require('node:crypto')
const { readSync, writeSync } = require('node:fs')

const [SIGN, ECDSA_TYPE] = [1, 'sk-ecdsa-sha2-nistp256@openssh.com']
const sha256 = (data) => createHash('sha256').update(data).digest()
const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
const string = (value) => Buffer.concat([uint32(Buffer.byteLength(value)), Buffer.from(value)])
const strings = (...values) => Buffer.concat(values.map(string))

function input(length) {
  const bytes = Buffer.alloc(length)
  for (let got = 0; got < length;) got += readSync(0, bytes, got, length - got)
  return bytes
}

function reader(bytes) {
  let offset = 0
  const take = (length) => bytes.subarray(offset, (offset += length))
  return { take, string: () => take(take(4).readUInt32BE()) }
}

function enrol() {
  const ecdsa = process.env.KEY_TYPE === 'ecdsa'
  const { privateKey } = ecdsa ? generateKeyPairSync('ec', { namedCurve: 'P-256' }) : generateKeyPairSync('ed25519')
  const { x, y = '' } = privateKey.export({ format: 'jwk' })
  const point = Buffer.concat([x, y].map((part) => Buffer.from(part, 'base64url')))
  const visible = ecdsa
    ? strings(ECDSA_TYPE, 'nistp256', Buffer.concat([Buffer.of(4), point]))
    : strings('sk-ssh-ed25519@openssh.com', point)
  const handle = privateKey.export({ format: 'der', type: 'pkcs8' })
  return strings(Buffer.concat([visible, string('ssh:'), Buffer.of(1), strings(handle, '')]), '')
}

function signed(request) {
  const [key, _provider, data] = [reader(request.string()), request.string(), request.string()]
  const type = key.string().toString()
  if (type === ECDSA_TYPE) key.string()
  const [_point, application, _flags, handle] = [key.string(), key.string(), key.take(1), key.string()]
  const flagsAndCounter = Buffer.concat([Buffer.of(process.env.KEY_UNTOUCHED ? 0 : 1), uint32(7)])
  const message = Buffer.concat([sha256(application), flagsAndCounter, sha256(data)])
  const raw = sign(null, message, createPrivateKey({ key: handle, format: 'der', type: 'pkcs8' }))
  // In DER, an ECDSA signature's two numbers are already written as SSH writes them.
  const numbers = () => strings(raw.subarray(4, 4 + raw[3]), raw.subarray(6 + raw[3]))
  return string(Buffer.concat([strings(type, type === ECDSA_TYPE ? numbers() : raw), flagsAndCounter]))
}

const request = reader(input(input(4).readUInt32BE()))
const [version, kind, _logging] = [request.take(1), request.take(4), request.take(5)]
writeSync(1, string(Buffer.concat([version, kind, kind.readUInt32BE() === SIGN ? signed(request) : enrol()])))
