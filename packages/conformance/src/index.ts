export { checkPrompt } from "./checker/check-prompt.js";
export { countPrompt } from "./checker/count.js";
export type { CheckedPrompt, CheckOptions, Pricing, Violation, ViolationRule } from "./checker/types.js";
