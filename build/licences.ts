import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Bundling drops the libraries' own licence files, so they ship together in one. */
export function writeLicences(modules: string[]): void {
  const folders = new Set(
    modules.flatMap((path) => /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(path) ?? []),
  )
  const notices = [...folders].toSorted().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`== ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))]
  })
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.flat().join('\n\n'))
}
