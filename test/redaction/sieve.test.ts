import { expect } from 'chai'
import fc from 'fast-check'
import { createRedactor } from '../../src/redaction/redactor.ts'
import { Sieve } from '../../src/redaction/sieve.ts'
import { allLeaks, allOrdinary } from './corpus/all.ts'
import { maker } from './corpus/make.ts'

const cued = (cues, text) => new Sieve(cues).lines(text).map((line) => [text.slice(line.start, line.end), line.cues])

describe('the sieve', () => {
  it('names the lines that hold a cue, and no others', () => {
    expect(cued([/\Wkey\W/i, /\d{3}-\d/, /密码/], 'KEY\nmonkey 12-3\n\n123-4 key\n错误\n密码')).to.eql([
      ['KEY\n', 1],
      ['123-4 key\n', 3],
      ['密码', 4],
    ])
  })

  it('misses no line that an expression matches', () => {
    const { expression } = fc.letrec((tie) => ({
      atom: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom('a', 'B', 'é', '1', '.', '\\d', '\\.', '[^a\\n]', '[a-c\\]]', '\\u00C9'),
        tie('expression').map((inner) => `(?:[a1](?:${inner}))`),
      ),
      part: fc.oneof(
        fc
          .tuple(tie('atom'), fc.constantFrom('', '', '?', '*', '+?', '{2}', '{1,3}', '{2,}', '{0,9}'))
          .map((t) => t.join('')),
        fc.constantFrom('\\b', '^', '$', '(?=a1)', '(?!a)', '(?<=B)', '(?<!1)'),
      ),
      expression: fc
        .array(fc.array(tie('part'), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
        .map((options) => options.map((parts) => parts.join('')).join('|')),
    }))
    const line = fc.string({ unit: fc.constantFrom(...'abABéÉ1.] '), maxLength: 6 })
    fc.assert(
      fc.property(expression, fc.constantFrom('', 'i'), fc.array(line), (source, flags, lines) => {
        const cue = new RegExp(`[ab1](?:${source})`, flags)
        const named = cued([cue], lines.join('\n')).map(([text]) => text.replace('\n', ''))
        expect(named).to.include.members(lines.filter((each) => cue.test(each)))
      }),
      { seed: 4, numRuns: 500 },
    )
  })

  it('still misses none once its table is full', () => {
    const lines = Array.from({ length: 3000 }, (_, seed) => `${maker(seed).from('ab', 40)}${seed % 2 ? 'c' : ''}`)
    const cue = /a[ab]{9}[ab]{9}c/
    const named = new Map(cued([cue], `${lines.join('\n')}\n`))
    expect([...named.values()]).to.include(-1)
    expect(lines.filter((line) => cue.test(line) && !named.has(`${line}\n`))).to.eql([])
  })

  it('changes no result: a redactor that has read enough to use it agrees with a new one', () => {
    const options = { root: '/home/alice/my app' }
    const seasoned = createRedactor(options)
    seasoned.text(' '.repeat(1_000_000))
    const texts = [1, 2, 3].flatMap((seed) => [...allLeaks(seed).map(({ text }) => text), ...allOrdinary(seed)])
    const agree = (text) => expect(seasoned.text(text)).to.equal(createRedactor(options).text(text))
    for (const text of [...texts, 'in /home/alice/my app']) agree(text)
    const piece = fc.tuple(fc.constantFrom(...texts), fc.nat(30), fc.nat(90), fc.constantFrom('', ' ', '\n'))
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
        agree(pieces.map(([text, start, length, joint]) => text.slice(start, start + length) + joint).join(''))
      }),
      { seed: 4, numRuns: 2000 },
    )
  })
})
