const texts = new WeakMap<object, string>()

/** An answer as JSON. A list's items are never changed, so each is written once for as long as it is held. */
export function answerText(answer: object): string {
  if (!('items' in answer)) return JSON.stringify(answer)
  const { items, ...rest } = answer as { items: object[]; total: number }
  return `{"items":[${items.map(itemText).join()}],${JSON.stringify(rest).slice(1)}`
}

function itemText(item: object): string {
  const known = texts.get(item)
  if (known) return known
  const text = JSON.stringify(item)
  texts.set(item, text)
  return text
}
