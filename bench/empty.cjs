// What bare Node runs.
process.exitCode = 0
