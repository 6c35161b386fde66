import { writeFileSync } from 'node:fs'
import { expect } from 'chai'
import fc from 'fast-check'
import { fingerprint } from '../../src/trust/public-key.ts'
import { verifySignature } from '../../src/trust/sshsig.ts'
import { CAN_EMULATE, keyOfType, TOUCHED, UNTOUCHED } from '../support/hardware.ts'
import { needs, Sandbox } from '../support/sandbox.ts'

const [NAMESPACE, MESSAGE] = ['craik-approval', '{"a":"é"}']
const TYPES = [['ed25519'], ['ecdsa'], ['rsa', '-b', '2048'], ['ed25519-sk'], ['ecdsa-sk']]
const shell = new Sandbox()

const bytesOf = (armored) => Buffer.from(armored.replaceAll(/-----.*?-----/g, ''), 'base64')
const armor = (bytes) => `-----BEGIN SSH SIGNATURE-----\n${bytes.toString('base64')}\n-----END SSH SIGNATURE-----\n`
const holds = (armored, message = MESSAGE) => verifySignature(armored, message, NAMESPACE).ok

function sign(key, options = TOUCHED, ...flags) {
  const args = ['-Y', 'sign', '-n', NAMESPACE, '-f', key.file, ...flags]
  const { code, stdout, output } = shell.exec('ssh-keygen', args, { ...options, input: MESSAGE })
  expect(code, output).to.equal(0)
  return stdout
}

function stockVerifies(key, armored, input = MESSAGE) {
  writeFileSync(shell.path('signers'), `alice ${key.publicKey}\n`)
  writeFileSync(shell.path('sig'), armored)
  const args = ['-Y', 'verify', '-f', 'signers', '-I', 'alice', '-n', NAMESPACE, '-s', 'sig']
  return shell.exec('ssh-keygen', args, { input }).code === 0
}

function flipped(bytes, bit) {
  const copy = Buffer.from(bytes)
  copy[bit >> 3] ^= 1 << (bit & 7)
  return armor(copy)
}

for (const [type, ...flags] of TYPES) {
  describe(`an SSH signature by an ${type} key`, () => {
    const hardware = type.endsWith('-sk')
    let key, signature, bytes
    before(function () {
      needs(this, 'an ssh-keygen that takes a security key helper', !hardware || CAN_EMULATE)
      key = keyOfType(type, ...flags)
      signature = sign(key)
      bytes = bytesOf(signature)
    })

    it('verifies as it does for ssh-keygen, with either hash, and names its key', () => {
      for (const each of [signature, sign(key, TOUCHED, '-O', 'hashalg=sha256'), armor(bytes)]) {
        const signer = { key: key.publicKey, hardware, touched: hardware }
        expect([verifySignature(each, MESSAGE, NAMESPACE), stockVerifies(key, each)]).to.eql([
          { ok: true, signer },
          true,
        ])
      }
      expect(shell.exec('ssh-keygen', ['-lf', `${key.file}.pub`]).stdout).to.include(fingerprint(key.publicKey))
    })

    it('fails for another message or namespace', () => {
      expect([holds(signature, `${MESSAGE}\n`), stockVerifies(key, signature, `${MESSAGE}\n`)]).to.eql([false, false])
      expect(verifySignature(signature, MESSAGE, 'craik-login').reason).to.include('namespace')
    })

    it('fails with any one bit flipped, and cut short at any length', () => {
      const bits = Array.from({ length: bytes.length * 8 }, (_, bit) => bit)
      expect(bits.filter((bit) => holds(flipped(bytes, bit)))).to.eql([])
      expect([...bytes.keys()].filter((length) => holds(armor(bytes.subarray(0, length))))).to.eql([])
      // ssh-keygen takes a version of 0 for 1, so the sample starts after that field.
      const sample = bits.filter((bit) => bit >= 80 && bit % 331 === 0)
      expect(sample.filter((bit) => stockVerifies(key, flipped(bytes, bit)))).to.eql([])
    })

    it('fails, and does not throw, with any run of bytes replaced', () => {
      const splice = fc.tuple(fc.nat(bytes.length), fc.nat(12), fc.uint8Array({ maxLength: 12 }))
      const mutated = splice
        .map(([at, cut, put]) => Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]))
        .filter((each) => !each.equals(bytes))
      fc.assert(
        fc.property(mutated, (each) => !holds(armor(each))),
        { seed: 1, numRuns: 1000 },
      )
    })

    if (hardware) {
      it('shows a missing touch, which ssh-keygen overlooks', () => {
        const untouched = sign(key, UNTOUCHED)
        expect(verifySignature(untouched, MESSAGE, NAMESPACE).signer.touched).to.equal(false)
        expect(stockVerifies(key, untouched)).to.equal(true)
      })
    }
  })
}

describe('an SSH signature', () => {
  it('is refused by name for a short RSA key or another curve', () => {
    const reasonFor = (...type) => verifySignature(sign(keyOfType(...type)), MESSAGE, NAMESPACE).reason
    expect(reasonFor('rsa', '-b', '1024')).to.include('fewer than 2048 bits')
    expect(reasonFor('ecdsa', '-b', '384')).to.include('not Ed25519, ECDSA P-256 or RSA')
  })

  it('is never made of arbitrary text or bytes', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.uint8Array().map((bytes) => armor(Buffer.from(bytes))),
    )
    fc.assert(
      fc.property(text, (each) => !holds(each)),
      { seed: 1, numRuns: 500 },
    )
  })
})
