// What a model call costs, and when a cut pays. Nothing here needs Node, so that a web page can bundle it.
export type { Billing, Prices } from "./contract/runtime.js";
export {
  type BilledTokens,
  billedPrompt,
  costOf,
  pricesFor,
  promptTokensOf,
  SUMMARY_TOKENS,
  summaryCost,
  TYPICAL_PRICES,
} from "./helpers/prices.js";
export { isChat } from "./window/chat.js";
export {
  AUTO,
  cacheLifeOf,
  type CutQuestion,
  MAX_TOKENIZER_RATIO,
  rereadCost,
  whyCutPays,
} from "./window/cut-cost.js";
