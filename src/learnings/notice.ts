// Notices teaching in plain words.
import type { FeedbackType } from './lesson.ts'

export interface Noticed {
  description: string
  feedbackType: FeedbackType
  /** `user` where the speaker talks of their own taste. */
  scope: 'team' | 'user'
}

/** The standing rules in a prompt or comment. A one-off instruction, a question or a quotation gives none. */
export function noticeTeaching(text: string): Noticed[] {
  return text
    .split(/(?<=[.!?])\s+|\n/)
    .map((sentence) => sentence.trim())
    .filter((sentence) => !sentence.endsWith('?') && sentence.length <= 500)
    .flatMap((description): Noticed[] => {
      if (/\b(?:stop|don't|never) flag/i.test(description))
        return [{ description, feedbackType: 'ignore', scope: 'team' }]
      const standing = /^(?:we )?(?:always|never) (?!mind)|\bfrom now on\b/i.test(description)
      return standing ? [{ description, feedbackType: 'correct', scope: 'team' }] : []
    })
}
