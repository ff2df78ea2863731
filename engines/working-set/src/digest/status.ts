import { clipText } from "@ctxengine/plugin-sdk";
import type { Step } from "../calls/effects.js";
import { heatAt } from "../memory/heat.js";
import type { Memory } from "../memory/memory.js";
import { fenced, section } from "../text.js";
import type { CountText, WriteContext } from "./context.js";

function listed(items: string[], room: number, count: CountText): string {
  let left = room;
  const shown = items.filter((item) => (left -= count(item) + 1) >= 0);
  const more = items.length - shown.length;
  return [...shown, ...(more > 0 && shown.length > 0 ? [`[… and ${more} more]`] : [])].join("\n");
}

const isDone = ({ status = "" }: Step): boolean => /^(?:complete|done)/i.test(status);
const lineOf = ({ id, status, text }: Step): string =>
  `${status ? `- [${status}] ` : ""}${id ? `#${id} ` : ""}${text}`;

/** Where the work stands. Each part may take a third of the room, and the files changed twice that: few are full at once. */
export function statusOf(
  { plan, files, failure, tasks, now }: Memory,
  { room, count }: WriteContext,
): string[] {
  const each = room / 3;
  const fits = count(plan.map(lineOf).join("\n")) + plan.length <= each;
  const steps = fits ? plan : [...plan.filter((step) => !isDone(step)), ...plan.filter(isDone)];
  const changed = [...files.byPath.values()]
    .filter(({ change }) => change)
    .sort((a, b) => heatAt(b.heat, now) - heatAt(a.heat, now))
    .map(({ name, change }) => (change === "deleted" ? `${name} (removed)` : name));
  const failed = failure ? clipText(`$ ${failure.command}\n${failure.error}`, each, count) : "";
  return [
    section("Plan", listed(steps.map(lineOf), each, count)),
    section("Files changed", listed(changed, 2 * each, count)),
    section(
      `Last failing command${failure?.isOlder ? " (files were changed after it)" : ""}`,
      failed && fenced(failed),
    ),
    section(
      "Started in the background, and not seen to end",
      listed(tasks.map(([id, call]) => `- id ${id}, ${call}`).reverse(), each, count),
    ),
  ];
}
