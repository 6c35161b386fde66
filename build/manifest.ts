import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Plugin } from '@oclif/core'
import { bundle } from './bundle.ts'

/** Has oclif describe the commands. Help, completion and the reference are all read from the result. */
export async function writeManifest(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'craik-manifest-'))
  try {
    const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'))
    const oclif = { commands: { strategy: 'explicit', target: './table.mjs', identifier: 'table' } }
    writeFileSync(join(root, 'package.json'), JSON.stringify({ name, version, type: 'module', files: [], oclif }))
    const table = "import classes from './classes.cjs'\nexport const table = await classes.oclifCommands()"
    writeFileSync(join(root, 'table.mjs'), table)
    await bundle('classes', 'build/oclif-commands.ts', root)
    const plugin = new Plugin({ root, type: 'core', ignoreManifest: true, errorOnManifestCreate: true })
    await plugin.load()
    writeFileSync('oclif.manifest.json', `${JSON.stringify(plugin.manifest, null, 2)}\n`)
  } finally {
    rmSync(root, { recursive: true })
  }
}
