import { expect } from 'chai'
import { Forge } from '../support/forge.ts'
import { CAN_EMULATE, keyOfType, TOUCHED, UNTOUCHED } from '../support/hardware.ts'
import { DOCS, initialised, proposed, signedBy, skillText } from '../support/project.ts'
import { keyOf, needs } from '../support/sandbox.ts'
import { faultsOf } from './guarded.ts'

describe('a policy that demands a touch', () => {
  let start, keys, id
  before(function () {
    needs(this, 'an ssh-keygen that takes a security key helper', CAN_EMULATE)
    start = initialised()
    const made = start.run(['key', '--hardware', '--key', `${start.home}/spare`, '--json'], TOUCHED)
    expect(made.json.hardware, made.output).to.equal(true)
    keys = [keyOfType('ed25519-sk'), keyOfType('ecdsa-sk')]
    const listed = [keyOf('alice'), made.json, ...keys].map(({ publicKey }) => publicKey).join(', ')
    start.write({ '.craik/policy.yml': `approvers:\n  alice: [${listed}]\ntouch: true\n` })
    expect(start.ok('policy', 'apply').waitingFor).to.include('under the new policy')
    const applied = start.run(['policy', 'apply', '--key', keys[0].file, '--json'], TOUCHED)
    expect(applied.json.status, applied.output).to.equal('applied')
    expect(start.run(['login', '--key', keys[0].file], TOUCHED).code).to.equal(0)
    id = proposed(start.commit().write({ [DOCS]: skillText('docs', 'New.') }))
    start.ok('skills', 'eval', id)
  })

  for (const [index, type] of ['Ed25519', 'ECDSA'].entries()) {
    it(`takes a touched ${type} key's approval, and stores no untouched one`, () => {
      const sandbox = start.copy()
      const approve = (touch) => sandbox.run(['approve', id, '--key', keys[index].file], touch)
      expect(approve(UNTOUCHED))
        .to.include({ code: 4 })
        .and.have.property('stderr')
        .match(/not\s+touched/)
      expect(sandbox.files('.craik/ledger')).to.eql(start.files('.craik/ledger'))
      expect(approve(TOUCHED).code).to.equal(0)
      sandbox.ok('skills', 'promote', id, '--apply')
      expect(faultsOf(sandbox, '--base', 'main')).to.eql({ code: 0, said: '' })
    })
  }

  it('refuses a software key', () => {
    const { code, json } = start.copy().run(['approve', id, ...signedBy('alice'), '--json'])
    expect([code, /demands a hardware key/.test(json.error.message)]).to.eql([4, true])
  })

  const forged = (key, env) => {
    const sandbox = start.copy()
    Object.assign(sandbox.env, env)
    const forge = new Forge(sandbox, () => key)
    forge.decide(forge.one('skills/docs', { id }), ['alice'])
    return faultsOf(sandbox).said
  }

  it('fails verify on an untouched or software signature that was stored by other means', () => {
    expect(forged(keys[0], TOUCHED.env)).to.equal('')
    expect(forged(keys[0], UNTOUCHED.env)).to.include("alice's hardware key was not touched")
    expect(forged(keyOf('alice'))).to.include('the policy demands a touch')
  })
})
