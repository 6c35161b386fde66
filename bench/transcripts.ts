// Transcripts in the proportions of real ones: lines of 2.5 kB on average, most of it tool output, and a skill in use
// in one turn of three.
import { randomUUID } from 'node:crypto'

const TURNS = 9
const CALLS_A_TURN = 12
const code = (lines: number): string =>
  '\tconst value = compute("input", { strict: true }) // → checked\n'.repeat(lines)

interface Run {
  cwd: string
  /** The folder and SKILL.md of the skill that it uses. */
  folder: string
  entry: string
}

export function claudeTranscript({ cwd, folder, entry }: Run): string {
  const sessionId = randomUUID()
  const line = (head: object, more: object = {}): string =>
    JSON.stringify({
      parentUuid: randomUUID(),
      isSidechain: false,
      ...head,
      uuid: randomUUID(),
      timestamp: new Date(),
      ...more,
      cwd,
      sessionId,
    })
  const user = (content: unknown, more?: object): string =>
    line({ type: 'user', message: { role: 'user', content } }, more)
  const reply = (block: object): string => {
    const usage = {
      input_tokens: 5,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: 30_000,
      output_tokens: 400,
    }
    return line({
      message: { id: randomUUID(), type: 'message', role: 'assistant', content: [block], usage },
      type: 'assistant',
    })
  }
  const call = (index: number): string[] => {
    const id = randomUUID()
    const [name, input] =
      index % 3
        ? ['Read', { file_path: `${cwd}/src/a.ts` }]
        : ['Bash', { command: index % 2 ? 'npm test' : 'git status' }]
    const output = code(index % 3 ? 40 : 8)
    return [
      reply({ type: 'text', text: code(15) }),
      reply({ type: 'tool_use', id, name, input }),
      user([{ tool_use_id: id, type: 'tool_result', content: output }], { toolUseResult: { output } }),
    ]
  }
  const load = (): string =>
    user(
      [{ type: 'text', text: `Base directory for this skill: ${folder}\n\n${entry.replace(/^---.*?---\s*/s, '')}` }],
      { isMeta: true },
    )
  return turns(() => user('Carry on with the next part.'), load, call)
}

export function codexTranscript({ cwd, folder, entry }: Run): string {
  const line = (type: string, payload: object): string => JSON.stringify({ timestamp: new Date(), type, payload })
  const user = (text: string): string =>
    line('response_item', { type: 'message', id: randomUUID(), role: 'user', content: [{ type: 'input_text', text }] })
  const call = (index: number): string[] => {
    const id = randomUUID()
    const usage = { input_tokens: 30_000, output_tokens: 400, total_tokens: index }
    return [
      line('response_item', { type: 'reasoning', encrypted_content: 'x'.repeat(2500) }),
      line('response_item', {
        type: 'function_call',
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: index % 3 ? 'cat src/a.ts' : 'npm test' }),
        call_id: id,
      }),
      line('response_item', {
        type: 'function_call_output',
        call_id: id,
        output: `Process exited with code 0\nOutput:\n${code(90)}`,
      }),
      line('event_msg', { type: 'token_count', info: { total_token_usage: usage, last_token_usage: usage } }),
    ]
  }
  const load = (): string => user(`<skill>\n<name>skill</name>\n<path>${folder}/SKILL.md</path>\n${entry}\n</skill>`)
  const opening = line('session_meta', { id: randomUUID(), cwd, base_instructions: { text: code(250) } })
  return `${opening}\n${turns(() => user('Carry on with the next part.'), load, call)}`
}

function turns(prompt: () => string, load: () => string, call: (index: number) => string[]): string {
  const turn = (index: number): string[] => [
    prompt(),
    ...(index % 3 ? [] : [load()]),
    ...Array.from({ length: CALLS_A_TURN }, (_, each) => call(each)).flat(),
  ]
  return `${Array.from({ length: TURNS }, (_, index) => turn(index).join('\n')).join('\n')}\n`
}
