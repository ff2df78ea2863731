export { callThrough } from "./adapters.js";
export { serveHalf } from "./fleet.js";
export { firstCall } from "./start.js";
export { reopen } from "./reopen.js";
export { serveSessions } from "./sessions.js";
export { timeTokenizer } from "./text.js";
export { prepareTurns, finishTurns, runRound } from "./turns.js";
