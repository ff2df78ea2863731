// The one entry that other packages import: `@ctxengine/cli/measure`.
export { loggedCalls } from "./bill/logged-calls.js";
export { SimulatedProvider } from "./bill/simulated-provider.js";
export { paidForInput } from "./bill/spending.js";
export { BlindStepMeter, type BlindSteps } from "./measure/blind-steps.js";
export { sharedPrefixLength } from "./measure/prefix.js";
export { namesIn, referencesAt, searchableText } from "./measure/references.js";
export { identify } from "./transcripts/identify.js";
export { replayEngine } from "./replay/engine.js";
export { createSharedCounter } from "./measure/calls.js";
