import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, freshFolder, Sandbox } from './sandbox.ts'

const helper = join(freshFolder(), 'helper')
const program = join(CHECKOUT, 'test/support/security-key.cjs')
writeFileSync(helper, `#!/bin/sh\nexec '${process.execPath}' '${program}'\n`, { mode: 0o755 })

export const TOUCHED = { env: { SSH_SK_HELPER: helper } }
export const UNTOUCHED = { env: { SSH_SK_HELPER: helper, KEY_UNTOUCHED: '1' } }
export const CAN_EMULATE = process.platform === 'linux'

/** A key with no passphrase, of any type that ssh-keygen makes. */
export function keyOfType(type, ...flags) {
  const file = join(freshFolder(), 'key')
  const env = { ...TOUCHED.env, KEY_TYPE: type.replace('-sk', '') }
  const made = new Sandbox().exec('ssh-keygen', ['-q', '-t', type, ...flags, '-N', '', '-C', '', '-f', file], { env })
  if (made.code !== 0) throw new Error(made.output)
  return { file, publicKey: readFileSync(`${file}.pub`, 'utf8').trim() }
}
