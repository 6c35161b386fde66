/** Reads RFC 4251 fields. Every read past the end throws. */
export class WireReader {
  readonly #bytes: Buffer
  #offset = 0

  constructor(bytes: Buffer) {
    this.#bytes = bytes
  }

  take(length: number): Buffer {
    if (length > this.#bytes.length - this.#offset) throw new Error('it is cut short')
    this.#offset += length
    return this.#bytes.subarray(this.#offset - length, this.#offset)
  }

  uint32(): number {
    return this.take(4).readUInt32BE()
  }

  string(): Buffer {
    return this.take(this.uint32())
  }

  text(): string {
    return this.string().toString('latin1')
  }

  /** A positive integer's bytes, without the zero that keeps its sign bit clear. */
  mpint(): Buffer {
    const bytes = this.string()
    if (bytes.length === 0 || bytes.readUInt8() >= 0x80) throw new Error('it holds a number that is not positive')
    return bytes[0] === 0 ? bytes.subarray(1) : bytes
  }

  expect(text: string, what: string): void {
    if (this.text() !== text) throw new Error(`its ${what} is not "${text}"`)
  }

  end(): void {
    if (this.#offset !== this.#bytes.length) throw new Error('it has trailing bytes')
  }
}

export function wireString(value: string | Buffer): Buffer {
  const length = Buffer.alloc(4)
  length.writeUInt32BE(Buffer.byteLength(value))
  return Buffer.concat([length, Buffer.from(value)])
}

/** The bytes between OpenSSH's BEGIN and END lines. */
export function unarmor(text: string, label: string): Buffer {
  const [begin, end] = [`-----BEGIN ${label}-----`, `-----END ${label}-----`]
  const trimmed = text.trim()
  if (!trimmed.startsWith(begin) || !trimmed.endsWith(end)) throw new Error(`it is not an ${label.toLowerCase()}`)
  const base64 = trimmed.slice(begin.length, -end.length).replaceAll(/\s/g, '')
  const bytes = Buffer.from(base64, 'base64')
  if (bytes.toString('base64') !== base64) throw new Error('its base64 is malformed')
  return bytes
}
