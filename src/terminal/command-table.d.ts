/** Made by the build from the files in src/commands, keyed by the words that a user types. */
declare module 'craik:commands' {
  export const commands: Record<string, () => Promise<{ default: import('./command.ts').CommandDefinition }>>
}
