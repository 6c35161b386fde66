import type { Dossier } from '../../governance/dossier.ts'
import type { FileChange } from '../../governance/rules.ts'
import type { Verdict } from '../../governance/signing.ts'
import type { Fault } from '../../ledger/record.ts'
import type { SecretsFound } from '../../ledger/secret-scan.ts'
import type { Watcher } from '../../skills/replaying/evaluate.ts'
import { approvalOf } from '../approve.ts'

export type Choice = { status: 'approved' | 'skipped' } | { status: 'rejected'; reason: string }

/** The person's side of a sitting. */
export interface Reviewer extends Watcher {
  /** One reason for all the edits, or nothing to be asked for each. */
  sharedReason(titles: string[]): Promise<string>
  showEdit(title: string, changes: FileChange[], place: string): void
  /** Nothing skips the change. */
  why(): Promise<string>
  areNoSecrets(found: SecretsFound): Promise<boolean>
  maySpendOn(runner: string): Promise<boolean>
  showProposal(dossier: Dossier, place: string): void
  /** Shows evidence, replay and risks, and asks for a verdict on what belongs together. */
  judge(dossiers: Dossier[]): Promise<Choice>
  /** Shows many small changes at once, and gives a verdict for each. */
  judgeMany(dossiers: Dossier[]): Promise<Choice[]>
  showFault(fault: Pick<Fault, 'message' | 'next'>): void
  announceSigning(verdicts: Verdict[]): void
  mayApply(headings: string[]): Promise<boolean>
}

/** What is to be signed for a choice. Nothing, for a skip. */
export function verdictFrom(dossier: Dossier, choice: Choice): Verdict | undefined {
  if (choice.status === 'rejected') return { proposal: dossier.proposal, ...choice }
  return choice.status === 'approved' ? approvalOf(dossier) : undefined
}
