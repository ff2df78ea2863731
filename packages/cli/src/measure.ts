// The one entry that other packages import: `@ctxengine/cli/measure`.
export { inputSpending, recordedCalls, spendingOf, sumSpending } from "./bill/recorded.js";
export { ReplayedProvider } from "./bill/replayed.js";
export { type Blindness, Meter } from "./measure/meter.js";
export { needsOf, type Need, wordsOf } from "./measure/needs.js";
export { identify } from "./replay/conversation.js";
export { replayEngine } from "./replay/engine.js";
export { createSharedCounter } from "./replay/model-call.js";
