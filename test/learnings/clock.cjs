// Preloaded into craik with --require: the date is CLOCK_DAYS from now.
const RealDate = Date
const now = () => RealDate.now() + Number(process.env.CLOCK_DAYS) * 86_400_000

globalThis.Date = class extends RealDate {
  static now = now

  constructor(...parts) {
    super(...(parts.length > 0 ? parts : [now()]))
  }
}
