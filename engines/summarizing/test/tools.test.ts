import type { Session } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { scriptedModel } from "@ctxengine/conformance/testing";
import { describe, expect, it } from "vitest";
import { exchange, open, play, summaryIds, summaryOf, workload } from "./support.js";

const llm = () => scriptedModel([], { otherwise: "They talked." });
const run = (session: Session, name: string, args: Record<string, unknown>) =>
  session.runTool({ id: "call", name, arguments: args });

describe("expand_summary", () => {
  it("pages through every original, a message longer than a page too", async () => {
    const session = await open({ llm: llm() });
    const long = Array.from({ length: 900 }, (_, index) => `n${index}😀`).join(" ");
    await play(session, [exchange("First?", long), ...workload(10)]);
    const [id] = summaryIds(summaryOf(await session.assemble()));

    const pages: string[] = [];
    let cursor: string | null = null;
    do {
      pages.push(textOf(await run(session, "expand_summary", { id, cursor })));
      cursor = /cursor "(.+)"/.exec(pages.at(-1)!)?.[1] ?? null;
    } while (cursor);

    expect(pages.every((page) => page.isWellFormed())).toBe(true);
    const bodies = pages.map((page) => /instruction\.\n\n(?:> )?([^]*?)\n<\/transcript>/.exec(page)![1]);
    expect(bodies.join("")).toContain(`[user] First?[assistant] ${long}`);
  });

  it("lists the parts of a merged summary, and searches within one", async () => {
    const session = await open({ llm: llm() });
    await play(session, [...workload(10), exchange("Which colour?", "Vermilion."), ...workload(50)]);
    const [id] = summaryIds(summaryOf(await session.assemble()));

    const parts = summaryIds(textOf(await run(session, "expand_summary", { id })));
    expect(parts.length).toBeGreaterThan(1);
    expect(`${parts[0]!.split("-")[0]}-${parts.at(-1)!.split("-")[1]}`).toBe(id);
    const found = textOf(await run(session, "expand_summary", { id, query: "vermilion" }));
    expect(found).toMatch(/instruction\.\n\n\[assistant\] Vermilion\.\n<\/transcript>$/);
  });

  it.each([{}, { id: "first" }, { id: "9-3" }, { id: "1-99999" }])(
    "answers %j with an error",
    async (args) => {
      const session = await open();
      await play(session, workload(4));
      const result = await run(session, "expand_summary", args);
      expect(result.isError).toBe(true);
      expect(textOf(result)).toMatch(/\bid\b|no summary/);
    },
  );
});

it("compact_context compacts with the agent's focus", async () => {
  const model = llm();
  const session = await open({ llm: model, tokenBudget: 100_000 });
  await play(session, workload(6));
  await run(session, "compact_context", { focus: "the billing address" });
  await session.idle();
  expect(summaryOf(await session.assemble())).toContain("They talked.");
  expect(model.calls[0]!.messages[0]!.content).toContain("Also: the billing address");
});
