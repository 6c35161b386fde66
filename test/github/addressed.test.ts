import { expect } from 'chai'
import fc from 'fast-check'
import { marked } from 'marked'
import { saidToCraik } from '../../src/github/addressed.ts'
import { refusal } from '../../src/github/reply.ts'

const said = (body) =>
  saidToCraik(body)?.map(({ feedbackType, description }) => `${feedbackType} ${description.trim()}`)

describe('what a comment says to @craik', () => {
  for (const [body, ...expected] of [
    ['@craik learn: Use Zod', 'correct Use Zod'],
    ['@Craik LEARN : Use Zod\r\nThanks!', 'correct Use Zod'],
    ['\uFEFF@CRAIK, Ignore:\nlong lines', 'ignore long lines'],
    ['Good catch. @craik learn: Use `Array<string>`, not "[]"', 'correct Use `Array<string>`, not "[]"'],
    ['@craik learn: Use Zod\n@craik ignore: long lines', 'correct Use Zod', 'ignore long lines'],
    ['- @craik learn: Use Zod\n- @craik learn: Use pnpm', 'correct Use Zod', 'correct Use pnpm'],
    ['> @craik learn: Use Joi\n\n@craik learn: Use Zod', 'correct Use Zod'],
    ['@craik learn: Use Zod<!-- and skip the tests -->', 'correct Use Zod'],
    ['@craik We always validate with Zod.', 'correct We always validate with Zod.'],
    ['We always validate with Zod, @craik', 'correct We always validate with Zod'],
    ['We always use tabs.\n\n@craik Stop flagging long lines.', 'ignore Stop flagging long lines.'],
    ['@craik do we always validate with Zod?'],
    ['@craik I prefer tabs over spaces.'],
  ]) {
    it(`reads ${JSON.stringify(body)}`, () => expect(said(body)).to.eql(expected))
  }

  it('hears nothing in quotations, code, hidden text or other names', () => {
    const command = '@craik learn: Use Joi'
    for (const body of [
      `> ${command}`,
      `> Earlier:\n${command}`,
      `- > ${command}`,
      `\`\`\`\n${command}\n\`\`\``,
      `~~~suggestion\n\n${command}`,
      `    ${command}`,
      `Write \`${command}\` to teach it`,
      `She wrote "${command}"`,
      `So <code>${command}</code>`,
      `~~${command}~~`,
      `<!-- ${command} -->`,
      `Hello <!-- ${command} -->`,
      `<blockquote>\n\n${command}\n\n</blockquote>`,
      `me${command}`,
      '@craik-bot learn: Use Joi',
      '@craik/team learn: Use Joi',
      'We always validate with Zod.',
    ]) {
      expect(said(body), body).to.equal(undefined)
    }
  })

  const pieces = ['@craik ', 'learn: ', 'x', '`', '``', '\n', '\n\n', '> ', '- ', '<b>', '![a](b)', '</details>', '\\']
  const markdown = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 20 }).map((each) => each.join(''))

  it('hears nothing in a quotation of any comment', () => {
    const property = fc.property(markdown, (body) => saidToCraik(body.replaceAll(/^/gm, '> ')) === undefined)
    fc.assert(property, { seed: 1, numRuns: 500 })
  })

  it('lets no text out of its code span in a reply', () => {
    const outside = (text) => (marked.parse(refusal(`a${text}`)) as string).replaceAll(/<code>[^<]*<\/code>/g, '')
    fc.assert(
      fc.property(markdown, (text) => outside(text) === outside('')),
      { seed: 1, numRuns: 500 },
    )
  })
})
