import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { describe, expect, it } from "vitest";
import { chat, open, reply, spy, texts, user } from "./support.js";

const INSTRUCTION = "Always answer in French.";
const log = (lines) =>
  Array.from({ length: lines }, (_, line) => `12:${line} pump ${line} ran well`).join("\n");

describe.each([
  ["legacy", "legacy"],
  ["rolling-window", rollingWindow],
  ["summarizing", summarizing],
  ["rag", rag],
  ["working-set", workingSet],
  ["an engine that passes everything on", spy({ info: { ownsCompaction: true } }).plugin],
])("with %s, a chat's standing instruction outlasts", (_name, engine) => {
  it.each([
    ["a paste larger than the window", 1, 5_000],
    ["such a paste after many turns", 30, 5_000],
    ["a paste that only just fits", 10, 850],
  ])("%s", async (_case, turns, lines) => {
    const { session } = await open({ engine, tokenBudget: 8_000 });
    await session.append([user(INSTRUCTION), reply("Bien."), ...chat(turns)]);
    for (const request of [log(lines), "And now?"]) {
      const prompt = await session.turn(user(request), () => session.assemble());
      await session.append(reply("Bien."));
      expect(texts(prompt).join()).toContain(INSTRUCTION);
      expect(texts(prompt).at(-1)).toContain(request.slice(0, 20));
    }
  });
});
