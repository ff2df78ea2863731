import { stringsIn } from "@ctxengine/plugin-sdk";
import type { Arguments } from "./arguments.js";
import type { Effect, Step } from "./effects.js";

function stepOf(args: Arguments): Step {
  const [status] = args.all("status");
  const text = args.string("step");
  if (typeof status === "boolean") return { text, status: status ? "done" : "open" };
  return { text, status: typeof status === "string" ? status : undefined };
}

/** A whole to-do list, a plan in prose, or one task that is made or updated. */
export function planEffect(name: string, args: Arguments, result: string): Effect | undefined {
  const isNamed = args.shape?.kind === "plan" || /\b(?:todos?|plan)\b|todo/.test(name);
  const steps = args.list().map(stepOf);
  if (steps.length > 0 && steps.every(({ text, status }) => text && (status ?? isNamed))) {
    return { kind: "plan", steps, whole: true };
  }
  if (/\b(?:task|todo)\b/.test(name) && /\b(?:create|add|update)\b/.test(name)) {
    const id =
      args.all("id").map(String)[0] ?? /#(\d+)|"id": ?"?([\w-]+)/.exec(result)?.slice(1).find(Boolean);
    const step = stepOf(args);
    const text = name.includes("update") && typeof args.raw.subject !== "string" ? undefined : step.text;
    if (id !== undefined) return { kind: "plan", steps: [{ ...step, text, id }], whole: false };
  }
  const written = args.raw.plan ?? args.raw.todos ?? (args.shape?.kind === "plan" ? args.raw : undefined);
  if (!isNamed || written === undefined || args.raw.plan_id !== undefined) return undefined;
  const lines = stringsIn(written).flatMap((text) => text.split("\n"));
  return { kind: "plan", steps: lines.filter((line) => line.trim()).map((text) => ({ text })), whole: true };
}
