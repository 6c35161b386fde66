import { leaks } from './leaks.ts'
import { maker, type Leak } from './make.ts'
import { ordinary } from './ordinary.ts'
import { moreLeaks, moreOrdinary } from './second-batch.ts'

export const allLeaks = (seed: number): Leak[] =>
  [leaks, moreLeaks].flatMap((batch) => Object.values(batch(maker(seed))).flat())

export const allOrdinary = (seed: number): string[] =>
  [ordinary, moreOrdinary].flatMap((batch) => Object.values(batch(maker(seed))).flat())
