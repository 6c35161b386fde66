import { widerLeaks, widerOrdinary } from './fifth-batch.ts'
import { outsideLeaks, outsideOrdinary } from './fourth-batch.ts'
import { leaks } from './leaks.ts'
import { maker, type Leak } from './make.ts'
import { ordinary } from './ordinary.ts'
import { moreLeaks, moreOrdinary } from './second-batch.ts'
import { everydayLeaks, everydayOrdinary } from './sixth-batch.ts'
import { lastLeaks, lastOrdinary } from './third-batch.ts'

export const allLeaks = (seed: number): Leak[] =>
  [leaks, moreLeaks, lastLeaks, outsideLeaks, widerLeaks, everydayLeaks].flatMap((batch) =>
    Object.values(batch(maker(seed))).flat(),
  )

export const allOrdinary = (seed: number): string[] =>
  [ordinary, moreOrdinary, lastOrdinary, outsideOrdinary, widerOrdinary, everydayOrdinary].flatMap((batch) =>
    Object.values(batch(maker(seed))).flat(),
  )
