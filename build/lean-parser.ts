import type { Plugin } from 'rolldown'

const PARSER = /@oclif[\\/]core[\\/]lib[\\/](parser[\\/](index|parse|validate|errors)|flags|args)\.js$/

/**
 * oclif's parser starts by loading its help, spinners and templates, which takes longer than parsing. It needs one error
 * class of all that. The rest serves `flagUsages`, `Flags.help`, `Flags.file`, debugging and reading stdin.
 */
export function leanParser(): Plugin {
  return {
    name: 'lean-parser',
    transform: {
      filter: { id: PARSER },
      handler: (code, path) =>
        code
          .replaceAll(/require\("(?:\.\/help|\.\/util\/fs|\.\.\/logger|node:readline)"\)/g, '{}')
          .replaceAll(
            path.endsWith('flags.js') ? /(?<=require\("\.\/errors)/g : /(?<=require\("\.\.\/errors)/g,
            '/errors/cli',
          ),
    },
  }
}
