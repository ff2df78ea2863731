// For code that stands between a provider's client and its server, such as the proxy.
export type { ModelCall } from "./bridge/bridge.js";
export { accountOf } from "./bridge/account.js";
export { isStoreFault } from "./bridge/store-fault.js";
export { runEngineTool } from "./bridge/engine-tools.js";
export { type ListShape, openingOf } from "./bridge/list-reader.js";
export { ifReadable, type Progress } from "./bridge/stream.js";
export type { Hidden, Json } from "./streams/splice.js";
export type { Api } from "./wire/api.js";
export {
  type Chunks,
  exchange,
  type Fitting,
  jsonOf,
  keepAlivesBefore,
  type Received,
} from "./wire/exchange.js";
export { messagesApi } from "./wire/messages.js";
export { chatApi, responsesApi } from "./wire/openai.js";
