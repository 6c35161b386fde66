// The rules of Harbor 0.25's models for ATIF v1.8 (harbor.models.trajectories), for the fields that craik could write.
import * as v from 'valibot'

const Extra = v.optional(v.record(v.string(), v.unknown()))
const Count = v.optional(v.pipe(v.number(), v.integer()))
const Call = v.strictObject({
  tool_call_id: v.string(),
  function_name: v.string(),
  arguments: v.record(v.string(), v.unknown()),
})
const Result = v.strictObject({ source_call_id: v.optional(v.string()), content: v.optional(v.string()) })

const Step = v.pipe(
  v.strictObject({
    step_id: v.number(),
    timestamp: v.optional(v.pipe(v.string(), v.isoTimestamp())),
    source: v.picklist(['system', 'user', 'agent']),
    message: v.string(),
    tool_calls: v.optional(v.array(Call)),
    observation: v.optional(v.strictObject({ results: v.array(Result) })),
    metrics: v.optional(v.strictObject({ prompt_tokens: Count, completion_tokens: Count })),
    extra: Extra,
  }),
  v.check((step) => step.source === 'agent' || !(step.tool_calls || step.metrics), 'only an agent calls or spends'),
  v.check(
    ({ observation, tool_calls: calls = [] }) =>
      (observation?.results ?? []).every(
        ({ source_call_id: id }) => !id || calls.some((call) => call.tool_call_id === id),
      ),
    'a result answers a call of its own step',
  ),
)

export const AtifSchema = v.strictObject({
  schema_version: v.literal('ATIF-v1.8'),
  session_id: v.optional(v.string()),
  agent: v.strictObject({ name: v.string(), version: v.string() }),
  steps: v.pipe(
    v.array(Step),
    v.minLength(1),
    v.everyItem(({ step_id: id }, index) => id === index + 1, 'steps count from 1'),
  ),
  extra: Extra,
})
