/** Each round promotes every skill once, which leaves seven receipts for each: 10,000 at the usual size. */
export const SIZES = {
  tiny: { skills: 3, rounds: 1, telemetry: 30, learnings: 5 },
  usual: { skills: 200, rounds: 7, telemetry: 100_000, learnings: 500 },
  large: { skills: 2000, rounds: 7, telemetry: 1_000_000, learnings: 5000 },
}

export type Size = keyof typeof SIZES
