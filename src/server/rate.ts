import { LIMITS } from '../system/limits.ts'
import { Refusal } from './refusal.ts'

const MINUTE_MS = 60_000

/** Gives a function that counts a request against its caller's minute, and refuses one too many. */
export function rateLimit(): (caller: string) => void {
  const minutes = new Map<string, { end: number; requests: number }>()
  return (caller) => {
    const now = performance.now()
    const known = minutes.get(caller)
    const minute = known && known.end > now ? known : { end: now + MINUTE_MS, requests: 0 }
    minutes.set(caller, minute)
    if (++minute.requests <= LIMITS.requestsAMinute) return
    const seconds = String(Math.ceil((minute.end - now) / 1000))
    const message = `That is more than the limit of ${LIMITS.requestsAMinute} requests a minute.`
    throw new Refusal(429, 'not-allowed', message, `send it again in ${seconds} s`, { 'Retry-After': seconds })
  }
}
