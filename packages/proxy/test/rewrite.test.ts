import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { memoryStore } from "@ctxengine/core";
import { stage as workingSet } from "@ctxengine/engine-working-set";
import { windowEngine } from "@ctxengine/plugin-sdk";
import { examplesOf } from "@ctxengine/test/workspace";
import { describe, expect, it } from "vitest";
import { longChat, proxyTo, recorder, send } from "./support.js";

async function guideStage() {
  const file = join(tmpdir(), `ctxengine-guide-${randomUUID()}.ts`);
  writeFileSync(
    file,
    examplesOf("docs/engine-authors.md").find((code) => code.includes("redact")),
  );
  return (await import(file).finally(() => rmSync(file))).redact;
}

const KEY = `sk-${"a1B2".repeat(8)}`;
const engine = windowEngine({ id: "redact", stages: [await guideStage(), workingSet()] });
const asked = { role: "user", content: `Always deploy with ${KEY}.`, x_note: KEY };
const padded = `{ "command":${" ".repeat(200)}"deploy ${KEY}" }`;
const citation = { type: "char_location", cited_text: KEY, document_index: 0 };

/** Each has the key in a request, a call and a result, and in a field that only its provider knows. */
const TURNS = {
  "/v1/chat/completions": [
    asked,
    {
      role: "assistant",
      content: null,
      reasoning_content: `I will use ${KEY}.`,
      tool_calls: [{ id: "c1", type: "function", function: { name: "bash", arguments: padded } }],
    },
    { role: "tool", tool_call_id: "c1", content: `Signed in with ${KEY}.` },
  ],
  "/v1/messages": [
    asked,
    {
      role: "assistant",
      content: [
        { type: "text", text: "It is in the file.", citations: [citation] },
        { type: "tool_use", id: "c1", name: "bash", input: { command: `deploy ${KEY}` } },
      ],
    },
    {
      role: "user",
      content: [
        { type: "tool_result", tool_use_id: "c1", content: `Signed in with ${KEY}.` },
        { type: "document", source: { type: "text", media_type: "text/plain", data: KEY } },
        { type: "text", text: KEY, cache_control: { type: "ephemeral" } },
      ],
    },
  ],
  "/v1/responses": [
    asked,
    { type: "custom_tool_call", call_id: "c1", name: "exec", input: `deploy ${KEY}` },
    { type: "custom_tool_call_output", call_id: "c1", output: `Signed in with ${KEY}.` },
    { type: "shell_call", call_id: "c2", action: { commands: [`echo ${KEY}`] } },
    {
      type: "shell_call_output",
      call_id: "c2",
      output: [{ stdout: KEY, stderr: KEY, outcome: { type: "exit", exit_code: 0 } }],
    },
  ],
};

const bodyOf = (route, items, more = {}) =>
  JSON.stringify({
    model: "m",
    max_tokens: 100,
    [route.endsWith("responses") ? "input" : "messages"]: items,
    ...more,
  });

async function start(options = {}) {
  const { origin, requests } = await recorder((_seen, response) => response.end("{}"));
  const { url } = await proxyTo(origin, { engine, budget: 3_000, ...options });
  return { url, sent: () => requests.map(({ bytes }) => String(bytes)) };
}

describe("the guide's redacting stage, behind the proxy", () => {
  it.each(Object.entries(TURNS))("hides a key in %s, before a cut and after", async (route, turn) => {
    const { url, sent } = await start();
    const later = [...turn, { role: "assistant", content: "Deployed." }, ...longChat(30), asked];
    for (const items of [turn, turn, later])
      expect((await send(url, route, bodyOf(route, items))).status).toBe(200);
    expect(sent().join()).not.toContain(KEY);
    expect(sent()[0]).toContain("Signed in with [secret].");
    expect(sent()[1]).toBe(sent()[0]);
    expect(sent()[2]).toMatch(/conversation_summary.*Always deploy with \[secret\]/);
  });

  it("sends a request with no key as it came", async () => {
    const { url, sent } = await start();
    const body = ` ${bodyOf("/v1/messages", [{ role: "user", content: "Hello." }])} `;
    await send(url, "/v1/messages", body);
    expect(sent()).toEqual([body]);
  });

  it.each([
    ["a count of tokens", "/v1/messages/count_tokens", bodyOf("", [asked])],
    ["a body that is no JSON", "/v1/messages", `${bodyOf("", [asked])}}`],
    ["a list that cannot be read", "/v1/messages", bodyOf("", [asked, 7])],
    [
      "history that the provider holds",
      "/v1/responses",
      bodyOf("responses", [asked], { previous_response_id: "r" }),
    ],
  ])("refuses %s", async (_, route, body) => {
    const { url, sent } = await start();
    const { status, text } = await send(url, route, body);
    expect([status >= 400, sent()]).toEqual([true, []]);
    expect(text).toMatch(/ctxengine: .*sent/);
  });

  it.each([
    ["fails", () => Promise.reject(new Error("The disk is full."))],
    ["is slow", () => new Promise((_, reject) => setTimeout(reject, 300, new Error("The disk is gone.")))],
  ])("sends no key when the store %s", async (_, acquire) => {
    const inner = memoryStore();
    const open = (...args) => Object.assign(inner.open(...args), { acquire });
    const store = new Proxy(inner, { get: (_, name) => (name === "open" ? open : inner[name]?.bind(inner)) });
    const { url, sent } = await start({ store, patienceMs: 50 });
    const { status } = await send(url, "/v1/messages", bodyOf("", [asked]));
    expect(sent().join()).not.toContain(KEY);
    expect(status).toBe(sent().length > 0 ? 200 : 503);
  });
});

it("logs a stage that fails, once", async () => {
  const broken = { id: "broken", inject: () => Promise.reject(new Error("No luck.")) };
  const { url, log } = await proxyTo((await recorder()).origin, {
    engine: windowEngine({ id: "mine", stages: [broken] }),
  });
  for (const turns of [1, 2, 3])
    await send(
      url,
      "/v1/chat/completions",
      JSON.stringify({ model: "gpt-5", messages: longChat(turns).slice(0, -1) }),
    );
  expect(log).toEqual(['mine: The stage "broken" was left out of inject: No luck.']);
});
