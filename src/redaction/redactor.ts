import { TOKEN } from './secrets.ts'

export interface Redactor {
  text(text: string): string
  /** Redacts every string in a JSON value. */
  deep<T>(value: T): T
}

export function createRedactor({ root, patterns = [] }: { root?: string; patterns?: string[] }): Redactor {
  const rules = [TOKEN, ...patterns.map((pattern) => new RegExp(pattern, 'g'))]
  const text = (input: string): string =>
    rules.reduce(
      (so, rule) => so.replaceAll(rule, '[redacted:secret]'),
      root ? input.replaceAll(`${root}/`, '') : input,
    )
  return {
    text,
    deep: (value) => JSON.parse(JSON.stringify(value), (_, each) => (typeof each === 'string' ? text(each) : each)),
  }
}
