import { findingFeedback, getContext, teachRule } from './learning-tools.ts'
import { listSkillProposals, proposeChange, readGates, recordSkillUse, replayProposal } from './skill-tools.ts'
import type { Tool } from './tool.ts'

/** Everything that an agent can do over MCP. Nothing here may approve, apply or sign. */
export const TOOLS: Tool[] = [
  recordSkillUse,
  proposeChange,
  replayProposal,
  readGates,
  listSkillProposals,
  getContext,
  teachRule,
  findingFeedback,
]
