// The same for the tools that agents call, whose inputs the server itself lists.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect } from 'chai'
import { DOCS, handbook, skillText } from '../support/project.ts'
import { BIN } from '../support/sandbox.ts'
import { leaksIn, PLANTED, storeOf } from './marks.ts'

/** A value of this JSON Schema with the text in every string that is free. */
function filled(schema, text) {
  if (schema.enum) return schema.enum.includes('failed') ? 'failed' : schema.enum[0]
  if (schema.anyOf) return filled(schema.anyOf[0], text)
  if (schema.type === 'array') return [filled(schema.items, text)]
  if (schema.type !== 'object') return schema.type === 'string' ? text : undefined
  return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([name, each]) => [name, filled(each, text)]))
}

describe('a secret planted in a tool call', () => {
  it('is kept out of the store and of errors by every tool', async () => {
    const sandbox = handbook()
    const client = new Client({ name: 'test', version: '1' })
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: sandbox.root, env: sandbox.env }),
    )
    const errors = []
    try {
      for (const { name, inputSchema } of (await client.listTools()).tools) {
        const valid = { ...filled(inputSchema, 'Plain words'), skill: 'docs' }
        for (const field of Object.keys(inputSchema.properties ?? {})) {
          const kept = Object.entries(valid).filter(([each]) => inputSchema.required?.includes(each))
          const planted = { ...Object.fromEntries(kept), [field]: filled(inputSchema.properties[field], PLANTED[0]) }
          sandbox.write({ [DOCS]: skillText('docs', `An edit, for ${name} with ${field}.`) })
          const result = await client.callTool({ name, arguments: planted })
          if (result.isError) errors.push(`${name} ${field} ${JSON.stringify(result)}`)
        }
      }
    } finally {
      await client.close()
    }
    expect(JSON.stringify(storeOf(sandbox))).to.contain('see [redacted:token]')
    expect(leaksIn({ ...storeOf(sandbox), ...errors })).to.eql([])
  })
})
