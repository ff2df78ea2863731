import { checkPrompt } from "@ctxengine/conformance";
import { createContextHost, memoryStore } from "@ctxengine/core";
import { stage as summaries } from "@ctxengine/engine-summarizing";
import { textOf, windowEngine } from "@ctxengine/plugin-sdk";
import { expect, it, onTestFinished } from "vitest";
import workingSet, { stage } from "../src/index.js";
import { listing, round } from "./support.js";

const linesOf = (file: number) =>
  Array.from({ length: 40 }, (_, line) => `export const item${file}x${line} = lookUp(${file}, ${line});`);
const read = (file: number) => round("Read", { file_path: `/repo/part${file}.ts` }, listing(linesOf(file)));
const reads = (count: number) => Array.from({ length: count }, (_, file) => read(file)).flat();
const textsOf = ({ messages }) => messages.map(textOf).join("\n");

async function open(options = {}) {
  const host = createContextHost({ engine: workingSet, tokenBudget: 6_000, strict: true, ...options });
  onTestFinished(() => host.dispose());
  return { host, session: await host.session("task") };
}

async function play(session, messages) {
  for (const message of [{ role: "user", content: "Rename the items." }, ...messages]) {
    if (message.role === "assistant") await session.assemble();
    await session.append(message);
  }
  await session.idle();
  return session.assemble();
}

it("appends a file's lines when the agent returns to it, and shows the same after a restart", async () => {
  const store = memoryStore();
  const { host, session } = await open({ store });
  await play(session, reads(12));
  await session.compact();
  const before = await session.assemble();
  const [file_path, old_string] = ["/repo/part0.ts", linesOf(0)[20]];
  await session.append(round("Edit", { file_path, old_string, new_string: "// gone" }, "Updated.") as never);
  const after = await session.assemble();

  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
  expect(textOf(after.messages.at(-1))).toMatch(/### \/repo\/part0.ts\n[^]*item0x/);
  expect(textOf(after.messages.at(-1))).not.toContain(old_string);
  await host.dispose();
  expect(textsOf(await (await open({ store })).session.assemble())).toBe(textsOf(after));
});

it("combines with summaries", async () => {
  const { session } = await open({ engine: windowEngine({ id: "both", stages: [summaries(), stage()] }) });
  const prompt = await play(session, reads(20));
  expect(checkPrompt(prompt, { budget: 6_000 })).toEqual([]);
  expect(prompt.report.degraded).toEqual([]);
  expect(textsOf(prompt)).toMatch(/## Excerpts of files[^]*Rename the items/);
});

it("opens a result that has left the prompt", async () => {
  const { session } = await open();
  await session.append([{ role: "user", content: "Look." }, ...reads(150)] as never);
  const run = async (args) =>
    textOf(await session.runTool({ type: "toolCall", id: "open", name: "open_result", arguments: args }));
  expect(await run({ call: "part1.ts" })).toContain(listing(linesOf(1)));
  expect(await run({ call: "part1.ts", length: 50 })).toContain("Go on with offset 50.");
  expect(await run({ call: "absent.ts" })).toContain("0 earlier calls or messages match");
});

it("keeps a long tail of a chat", async () => {
  const { session } = await open();
  const turns = Array.from({ length: 40 }, (_, turn) => [
    { role: "assistant", content: `Answer ${turn}. ${"word ".repeat(200)}` },
    { role: "user", content: "Go on." },
  ]);
  await play(session, turns.flat());
  await session.compact();
  expect(textsOf(await session.assemble())).toContain("Answer 37.");
});
