// Fills the current repository with approved learnings: COUNT PER_SITTING KEY_FILE
import { openKey } from '../src/identity/key-file.ts'
import { addLearnings } from './learnings.ts'

const [count, perSitting, keyFile] = process.argv.slice(2)
await addLearnings(openKey(keyFile), Number(count), Number(perSitting))
