import type { HistoryTree, Prompt, RepairKind } from "@ctxengine/core";
import { type Target, tolerates } from "@ctxengine/formats";
import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { roundsOf } from "@ctxengine/plugin-sdk/internal";

/**
 * Reverts repairs that the provider does not need. It accepted these messages unrepaired before the first
 * cut, and changing them now would invalidate its prompt cache and thinking signatures.
 */
export function withoutNeedlessRepairs(
  { messages, report }: Prompt,
  target: Target,
  tree: HistoryTree,
): PromptMessage[] {
  const isNeedless = (repair: RepairKind): boolean =>
    tolerates(target, repair) && report.repairs.some(({ kind }) => kind === repair);
  const [wasFilled, wasReordered] = [isNeedless("empty-result"), isNeedless("reordered-result")];
  if (!wasFilled && !wasReordered) return messages;

  const listed = new Map(tree.active().map(({ id, original }, index) => [id, { original, index }]));
  const indexOf = ({ id = "" }: PromptMessage): number => listed.get(id)?.index ?? listed.size;
  const emptied = messages.map((message) => {
    const original = listed.get(message.id ?? "")?.original;
    const isEmpty = original?.role === "toolResult" && original.content.length === 0;
    return wasFilled && isEmpty ? { ...message, content: original.content } : message;
  });
  return wasReordered
    ? roundsOf(emptied).flatMap(([first, ...results]) => [
        first,
        ...results.sort((a, b) => indexOf(a) - indexOf(b)),
      ])
    : emptied;
}
