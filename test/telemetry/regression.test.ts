import { expect } from 'chai'
import { alarmRate } from '../../bench/watching.ts'
import { hasRegressed, successRate } from '../../src/telemetry/regression.ts'

const counts = (succeeded, failed, unknown = 0) => ({ succeeded, failed, partial: 0, unknown })

describe('telling a regression', () => {
  for (const rate of [0.5, 0.7, 0.9, 0.98]) {
    it(`raises at most 5% false alarms in 500 looks at a steady ${rate * 100}%`, () => {
      expect(alarmRate({ before: rate, after: rate, uses: 500, trials: 1000 })).to.be.at.most(0.05)
    })
  }

  it('catches a fall from 90% to 60% within 60 uses at least 90% of the time', () => {
    expect(alarmRate({ before: 0.9, after: 0.6, uses: 60, trials: 1000 })).to.be.at.least(0.9)
  })

  it("draws the line where Fisher's test does", () => {
    // 1 in C(10, 5) = 252 is under 0.5%, and 1 in C(9, 4) = 126 is not.
    expect([hasRegressed(counts(5, 0), counts(0, 5)), hasRegressed(counts(5, 0), counts(0, 4))]).to.deep.equal([
      true,
      false,
    ])
    expect(hasRegressed(counts(90_000, 10_000), counts(10_000, 90_000))).to.equal(true)
  })

  it('makes nothing of unknown outcomes, a rise or a slight fall', () => {
    expect(hasRegressed(counts(90, 10), counts(0, 0, 500))).to.equal(false)
    expect(hasRegressed(counts(10, 90), counts(90, 10))).to.equal(false)
    expect(hasRegressed(counts(90_000, 10_000), counts(89_000, 11_000))).to.equal(false)
  })

  it("gives Wilson's interval", () => {
    expect(successRate(counts(90, 10)).interval.map((end) => end.toFixed(4))).to.deep.equal(['0.8256', '0.9448'])
  })
})
