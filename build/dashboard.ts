import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, type Rollup } from 'vite'

/** Builds the pages into one flat folder beside the bundle. Gives the path of each module that went in. */
export async function buildDashboard(): Promise<string[]> {
  const { output } = (await build({
    root: 'src/server/dashboard',
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: { 'lucide-icons': fileURLToPath(new URL('icons', import.meta.resolve('lucide-preact'))) } },
    build: {
      outDir: resolve('dist/dashboard'),
      emptyOutDir: true,
      assetsDir: '',
      // The content security policy allows no data: URL.
      assetsInlineLimit: 0,
      target: 'es2023',
      modulePreload: false,
      reportCompressedSize: false,
    },
  })) as Rollup.RollupOutput
  return output.flatMap((file) =>
    file.type === 'chunk'
      ? file.moduleIds
      : file.originalFileNames.map((name) => resolve('src/server/dashboard', name)),
  )
}
