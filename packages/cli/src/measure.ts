// The one entry that other packages import: `@ctxengine/cli/measure`.
export { inputSpending, recordedCalls, spendingOf, sumSpending } from "./bill/logged-calls.js";
export { ReplayedProvider } from "./bill/simulated-provider.js";
export { type Blindness, Meter } from "./measure/blind-steps.js";
export { needsOf, type Need, wordsOf } from "./measure/references.js";
export { identify } from "./replay/conversation.js";
export { replayEngine } from "./replay/engine.js";
export { createSharedCounter } from "./measure/calls.js";
