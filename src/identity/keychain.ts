import { execFile } from 'node:child_process'
import { join } from 'node:path'

const PATIENCE_MS = 4000

/** What the keychain holds after the operation, or `undefined` if there is no keychain or it did not answer. */
export function keychain(operation: 'get' | 'set' | 'delete', secret = ''): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { timeout: PATIENCE_MS, killSignal: 'SIGKILL' as const }
    const child = execFile(process.execPath, [join(__dirname, 'keychain.cjs'), operation], options, (error, stdout) => {
      resolve(error ? undefined : stdout)
    })
    child.stdin?.on('error', () => resolve(undefined)).end(secret)
  })
}
