import { answerHook } from './dispatch.ts'

void answerHook(process.argv[3]!)
