import { type AgentMessage, type CompactResult, hostServices, textOf } from "@ctxengine/plugin-sdk";

// OpenClaw checks no result, so its plugins answer more loosely than our host allows.

const ROLES = new Set<unknown>([
  "user",
  "assistant",
  "toolResult",
  "custom",
  "compactionSummary",
  "branchSummary",
  "bashExecution",
] satisfies AgentMessage["role"][]);

/** The fields that have a value. */
export function filledFields<Result extends object>(result: Result | undefined): Partial<Result> {
  return Object.fromEntries(
    Object.entries(result ?? {}).filter(([, value]) => value !== undefined && value !== null),
  ) as Partial<Result>;
}

/** OpenClaw sends no message of another role, such as `system`, and says nothing. */
export function withKnownRoles(messages: AgentMessage[]): AgentMessage[] {
  const unknown = new Set(messages.map((message) => message?.role).filter((role) => !ROLES.has(role)));
  for (const role of unknown) {
    hostServices().reportDegraded(`A message with the role "${role}" is left out, as in OpenClaw.`);
  }
  return messages.filter((message) => ROLES.has(message?.role));
}

/** OpenClaw's contract has no pins. Those that a plugin left out go first, where a cut would put them. */
export function withPins(view: AgentMessage[], history: readonly AgentMessage[]): AgentMessage[] {
  // A plugin with a store of its own gives back copies, and may have added to their text.
  const isShown = (pinned: AgentMessage): boolean =>
    view.some(
      (shown) =>
        shown.id === pinned.id || (shown.role === pinned.role && textOf(shown).includes(textOf(pinned))),
    );
  return [...history.filter((message) => message.pinned && !isShown(message)), ...view];
}

/** Ids that the plugin made up, and successor sessions, mean nothing in our log. */
export function toCompactResult(
  answer: CompactResult | undefined,
  active: readonly AgentMessage[] = [],
): CompactResult {
  const { result, ...outcome } = filledFields(answer) as CompactResult;
  if (!result) return outcome;
  const { tokensBefore = 0, tokensAfter, summary, details, firstKeptEntryId } = filledFields(result);
  const isOurs = active.some(({ id }) => id === firstKeptEntryId);
  return {
    ...outcome,
    result: { tokensBefore, tokensAfter, summary, details, ...(isOurs && { firstKeptEntryId }) },
  };
}
