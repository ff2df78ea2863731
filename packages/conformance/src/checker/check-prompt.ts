import { countPrompt } from "./count.js";
import { checkTask } from "./task.js";
import type { CheckedPrompt, CheckOptions, Violation } from "./types.js";
import { checkValidity } from "./valid.js";

/** Lists the ways in which a prompt does not fit, is not valid or loses the task. It shares no code with the host. */
export function checkPrompt(prompt: CheckedPrompt, options: CheckOptions): Violation[] {
  const violations = [...checkValidity(prompt, options), ...checkTask(prompt, options)];
  const tokens = countPrompt(prompt, options);
  if (tokens > options.budget) {
    const message = `The prompt takes at least ${tokens} tokens of a budget of ${options.budget}.`;
    violations.unshift({ guarantee: "fits", rule: "over-budget", message });
  }
  return violations;
}
