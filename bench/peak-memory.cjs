// Loaded into a measured program, on a run that is not timed.
process.on('exit', () =>
  require('node:fs').appendFileSync(process.env.PEAK_MEMORY_FILE, `${process.resourceUsage().maxRSS}\n`),
)
