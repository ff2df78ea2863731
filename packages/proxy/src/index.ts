export { createProxy, type Listening, type ListenOptions, type Proxy, type ProxyOptions } from "./proxy.js";
export type { Totals } from "./totals.js";
export { compactionPointOf } from "./clients.js";
