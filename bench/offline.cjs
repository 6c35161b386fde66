// With its telemetry off, promptfoo still posts one event to say so. This keeps that on the machine.
globalThis.fetch = async () => new Response('{}')
