const RECORDS_A_FILE = 100_000
const CHECKS = ['tests', 'lint', 'link-check', 'typecheck', 'build']

/** Input for `skills record --file`: uses spread over every skill and version, one in seven of them failed. */
export function* recordFiles(count: number, skills: number, versions: number): Generator<string> {
  const line = (index: number): string => {
    const nth = Math.floor(index / skills)
    const failed = nth % 7 === 0
    return JSON.stringify({
      skill: `skill-${index % skills}`,
      version: 1 + Math.floor((index / count) * versions),
      outcome: failed ? 'failed' : 'succeeded',
      task: `task-${index}`,
      signals: [`${CHECKS[nth % CHECKS.length]}:${failed ? `failed:${index % 9} problems` : 'passed'}`],
    })
  }
  for (let start = 0; start < count; start += RECORDS_A_FILE) {
    yield Array.from({ length: Math.min(RECORDS_A_FILE, count - start) }, (_, index) => line(start + index)).join('\n')
  }
}
