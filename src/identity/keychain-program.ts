// A program of its own, because a keychain call that hangs cannot be abandoned: it keeps its process from exiting.
import { readFileSync } from 'node:fs'
import keytar from 'keytar'

const SERVICE = 'craik'
const ACCOUNT = 'session'

async function main(operation: string | undefined): Promise<void> {
  if (operation === 'set') await keytar.setPassword(SERVICE, ACCOUNT, readFileSync(0, 'utf8'))
  if (operation === 'delete') await keytar.deletePassword(SERVICE, ACCOUNT)
  else process.stdout.write((await keytar.getPassword(SERVICE, ACCOUNT)) ?? '')
}

void main(process.argv[2])
