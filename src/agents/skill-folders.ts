/** Where agents look for a project's skills, and where catalogue repositories keep theirs. */
export const SKILL_FOLDERS = [
  '.claude/skills',
  '.agents/skills',
  '.codex/skills',
  '.gemini/skills',
  '.github/skills',
  '.cursor/skills',
  '.opencode/skills',
  'skills',
]
