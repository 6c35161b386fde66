import { maker } from './make.ts'

/** An ordinary log: servers, tests, builds and stack traces. No part repeats. One line in 200 has a secret or a local path. */
export function ordinaryLog(characters: number): string {
  const { alnum, digits, hex, uuid, word } = maker(1)
  const time = () => `2026-03-01T10:${digits(1)}5:0${digits(1)}.${digits(3)}Z`
  const usual = [
    () => `${time()} INFO  GET /api/v1/${word()}/${digits(5)} 200 ${digits(2)}ms request_id=${uuid()}`,
    () => `{"time":"${time()}","level":"debug","msg":"cache miss","bytes":${1 + digits(4)},"trace":"${hex(32)}"}`,
    () => `10.0.${digits(1)}.${digits(2)} - - [01/Mar/2026:10:15:30 +0000] "POST /${word()} HTTP/1.1" 201 ${digits(3)}`,
    () => `  ✓ ${word()} keeps the order of its items (${digits(2)}ms)`,
    () => `    at Object.${word()} (src/${word()}/${word()}.ts:${digits(3)}:${digits(2)})`,
    () => `npm http fetch GET 200 https://registry.example.org/${word()}/-/${word()}-1.${digits(1)}.0.tgz`,
    () => `${hex(7)} Retry the ${word()} job when the queue is full`,
    () => `${time()} WARN  authentication took ${digits(3)} ms, input_tokens=${digits(4)}`,
    () => `[${digits(2)}/99] Compiling ${word()} v0.${digits(1)}.${digits(1)}`,
  ]
  const rare = [
    () => `remote: bad credentials ghp_${alnum(36)}`,
    () => `Authorization: Bearer ${alnum(32)}`,
    () => `cannot open /home/${word()}/notes.txt`,
  ]
  let log = ''
  for (let at = 0; log.length < characters; at++)
    log += `${(at % 200 ? usual[at % usual.length] : rare[(at / 200) % rare.length])!()}\n`
  return log
}
