// The plain way to read transcripts, which ingest is measured against.
const { createReadStream, readdirSync } = require('node:fs')
const { join } = require('node:path')
const { createInterface } = require('node:readline')

async function parseAll(folder) {
  for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.jsonl'))) {
    for await (const line of createInterface({ input: createReadStream(join(folder, name)) })) JSON.parse(line)
  }
}
void parseAll(process.argv[2])
