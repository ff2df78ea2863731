export type { ApiName, Refusal } from "./providers/api.js";
export type { ReceivedRequest, StrictProviderOptions } from "./providers/handler.js";
export { startStrictProvider, type StrictProvider } from "./providers/server.js";
