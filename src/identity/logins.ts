import { jsonAs } from '../system/json.ts'
import { LoginsSchema, type Logins } from '../trust/session.ts'
import { keychain } from './keychain.ts'
import { readProfile, writeProfile, type Profile } from './profile.ts'

export type SessionStore = 'keychain' | 'file'

export async function readLogins(): Promise<{ logins: Logins; store: SessionStore }> {
  const profile = readProfile()
  if (!profile.inKeychain) return { logins: profile.logins ?? {}, store: 'file' }
  const logins = jsonAs(LoginsSchema, await keychain('get')) ?? {}
  return { logins, store: 'keychain' }
}

export async function writeLogins(logins: Logins, who: Pick<Profile, 'name' | 'keyFile'>): Promise<SessionStore> {
  const secret = JSON.stringify(logins)
  const inKeychain = (await keychain('set', secret)) === secret
  await writeProfile({ keyFile: readProfile().keyFile, ...who, ...(inKeychain ? { inKeychain } : { logins }) })
  return inKeychain ? 'keychain' : 'file'
}

/** Ends every session, and remembers the key file. Says whether there was one. */
export async function logOut(): Promise<boolean> {
  const { keyFile, inKeychain, logins } = readProfile()
  if (!inKeychain && !logins) return false
  if (inKeychain) await keychain('delete')
  await writeProfile({ keyFile })
  return true
}
