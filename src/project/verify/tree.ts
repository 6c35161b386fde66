// Checks that the work tree holds what the ledger approved, and nothing beside it.
import { existsSync } from 'node:fs'
import type { Workspace } from '../../governance/workspace.ts'
import { isLitter } from '../../ledger/manifest.ts'
import type { Fault } from '../../ledger/record.ts'
import { liveFault, type Survey } from '../../skills/folders/survey.ts'
import { gitRecords } from '../../system/git.ts'
import { journalPath } from '../../system/repo.ts'
import { firstFew } from '../../system/text.ts'

export function skillFaults({ skills, discovery }: Survey): Fault[] {
  // Litter is no part of a digest, so what git carries there would reach every checkout unsigned.
  const litter = [...discovery.skills].flatMap(([folder, files]) => {
    const tracked = files.filter(({ path, mode }) => mode && isLitter(path)).map(({ path }) => path)
    const message = `${folder} holds litter that git tracks and no signature covers: ${firstFew(tracked)}.`
    return tracked.length > 0
      ? {
          code: 'tracked-litter',
          path: `${folder}/${tracked[0]}`,
          message,
          next: `git rm --cached ${folder}/${tracked[0]}`,
        }
      : []
  })
  return [...discovery.faults, ...skills.flatMap((skill) => liveFault(skill) ?? []), ...litter]
}

export function localFaults({ repo }: Workspace): Fault[] {
  const tracked = gitRecords(repo, ['ls-files', '-z', '--', ':(literal,icase).craik/local'])
  const message = `git tracks ${firstFew(tracked)}, but .craik/local belongs to one machine.`
  return [
    ...(tracked.length > 0
      ? [{ code: 'tracked-local', path: tracked[0], message, next: 'git rm -r --cached .craik/local' }]
      : []),
    ...(existsSync(journalPath(repo))
      ? [
          {
            code: 'interrupted',
            message: 'An install was interrupted, and the next command finishes it.',
            next: 'craik status',
          },
        ]
      : []),
  ]
}
