// A proposal or a rejection changes nothing by itself, so a pull request that plants one passes CI.
import { expect } from 'chai'
import { Forge } from '../support/forge.ts'
import { approved, DOCS, failedGates, proposed, skillText } from '../support/project.ts'
import { BOTH, pullRequest } from './guarded.ts'

describe('a planted receipt', () => {
  it("cannot have a promotion empty a folder that is no skill's", () => {
    const sandbox = pullRequest().write({ 'src/main.js': 'kept' })
    const forge = new Forge(sandbox)
    const { evidence } = forge.proposeSkill('extra', {}, { parents: [] })
    const files = [{ path: 'SKILL.md', hash: forge.blob(skillText('extra')) }]
    const { id } = forge.propose('skills/extra', 'promote', { folder: 'src', files }, { parents: [], evidence })
    const { json } = sandbox.run(['skills', 'promote', approved(sandbox, id, BOTH), '--apply', '--json'])
    expect(failedGates(json)).to.eql(['current-base'])
    expect(sandbox.files('src')).to.eql({ 'src/main.js': 'kept' })
  })

  it('cannot let a leaver reject what was proposed after they left', () => {
    const sandbox = pullRequest()
    const forge = new Forge(sandbox)
    const id = approved(sandbox, proposed(sandbox.write({ [DOCS]: skillText('docs', 'New.') })), BOTH)
    const rejectAs = (person) => {
      forge.review(forge.one('skills/docs', { id }), person, {
        status: 'rejected',
        policy: forge.chain('policy')[1].id,
      })
      return failedGates(sandbox.run(['skills', 'promote', id, '--json']).json)
    }
    expect([rejectAs('carol'), rejectAs('alice')]).to.eql([[], ['approved-proposal']])
  })
})
