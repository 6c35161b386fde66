// The names on receipts. They are claims: only a signature proves anything.
const AGENT = 'agent:'

export function agentActor(name: string): string {
  return AGENT + name
}

export function isAgent(actor: string): boolean {
  return actor.startsWith(AGENT)
}

/** A name that no person may have in a policy. */
export function isReservedName(name: string): boolean {
  return isAgent(name.toLowerCase()) || name.toLowerCase() === 'guest'
}
