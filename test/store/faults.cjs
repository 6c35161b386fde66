// Preloaded into craik with --require. FAULT_AT is the number of a write below the working folder, or a pattern for
// its "call path". There, FAULT is to `kill` the process, `fill` the disk for good, `pause` the process, or `edit` the
// file FAULT_FILE as a person might.
const fs = require('node:fs')

const { FAULT, FAULT_AT, FAULT_FILE } = process.env
const { existsSync, writeFileSync, writeSync } = fs
const NEEDS_SPACE = ['writeFile', 'appendFile', 'mkdir', 'symlink', 'rename', 'open']
let count = 0
let struck = false
let inside = false

function isWrite(call, [path, flags]) {
  if (call === 'mkdir' && existsSync(path)) return false
  // A folder is opened only to be synced, which can fail, and before which a kill leaves nothing new.
  if (call === 'open' && FAULT !== 'fill' && (flags ?? 'r') === 'r') return false
  return FAULT !== 'fill' || NEEDS_SPACE.includes(call)
}

function before(call, args) {
  const path = String(args[call === 'rename' || call === 'symlink' ? 1 : 0])
  if (inside || !path.startsWith(process.cwd()) || !isWrite(call, args)) return
  inside = true
  try {
    const step = `${call} ${path.replaceAll('\\', '/')}`
    const due = !struck && (/^\d+$/.test(FAULT_AT) ? ++count === Number(FAULT_AT) : new RegExp(FAULT_AT).test(step))
    if (due) strike(call, path, args[1], step)
    if (struck && FAULT === 'fill')
      throw Object.assign(new Error(`ENOSPC: no space left on device, ${call}`), { code: 'ENOSPC', syscall: call })
  } finally {
    inside = false
  }
}

function strike(call, path, data, step) {
  struck = true
  writeSync(2, `struck at ${step}\n`)
  if (FAULT === 'edit') return writeFileSync(FAULT_FILE, 'Written meanwhile\n')
  if (FAULT === 'pause') return process.kill(process.pid, 'SIGSTOP')
  if (call === 'writeFile') writeFileSync(path, data.slice(0, data.length / 2))
  if (FAULT === 'kill') process.kill(process.pid, 'SIGKILL')
}

for (const call of [...NEEDS_SPACE, 'rm', 'rmdir', 'unlink']) {
  const [later, now] = [fs.promises[call], fs[`${call}Sync`]]
  fs.promises[call] = async (...args) => {
    before(call, args)
    return later(...args)
  }
  fs[`${call}Sync`] = (...args) => {
    // Node's own reads and writes open files through here too.
    if (call !== 'open' || fs.statSync(args[0], { throwIfNoEntry: false })?.isDirectory()) before(call, args)
    return now(...args)
  }
}
