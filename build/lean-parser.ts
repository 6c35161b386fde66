import type { Plugin } from 'rolldown'

const PARSER = /@oclif[\\/]core[\\/]lib[\\/](parser[\\/](index|parse|validate)|flags|args)\.js$/
const SELDOM_USED =
  /^(?:const|var) (\w+) = (require\("(?:\.\/(?:errors|help|util\/fs)|\.\.\/logger|node:readline)"\));$/gm

/**
 * oclif's parser starts by loading its help, spinners and templates, for the sake of its error messages. That takes
 * longer than parsing, so each of those `require`s is moved to where it is used.
 */
export function leanParser(): Plugin {
  return {
    name: 'lean-parser',
    transform: {
      filter: { id: PARSER },
      handler: (code) =>
        [...code.matchAll(SELDOM_USED)].reduce(
          (text, [line, name, call]) => text.replace(line, '').replaceAll(`${name}.`, `(${call}).`),
          code,
        ),
    },
  }
}
