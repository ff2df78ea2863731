import { startStrictProvider } from "@ctxengine/conformance/providers";
import { afterAll, describe, expect, it } from "vitest";
import { APIS } from "../../src/providers/handler.js";

const user = (content = "Go on.") => ({ role: "user", content });
const assistant = (content, more) => ({ role: "assistant", content, ...more });
const text = (more) => ({ type: "text", text: "Yes.", ...more });

const use = (id = "a") => ({ type: "tool_use", id, name: "read", input: {} });
const result = (id = "a", more) => ({ type: "tool_result", tool_use_id: id, ...more });
const claude = (messages, more) => ({ model: "claude-sonnet-4-5", max_tokens: 2_048, messages, ...more });
const reply = (...blocks) => claude([user(), assistant(blocks), user()]);
const marked = text({ cache_control: { type: "ephemeral" } });
const citation = {
  type: "char_location",
  cited_text: "",
  document_index: 0,
  document_title: null,
  start_char_index: 0,
  end_char_index: 1,
};

const gpt = (...input) => ({ model: "gpt-5.2", input });
const call = (call_id = "a", more) => ({
  type: "function_call",
  call_id,
  name: "read",
  arguments: "{}",
  ...more,
});
const output = (call_id = "a") => ({ type: "function_call_output", call_id, output: "" });
const reasoning = (more) => ({ type: "reasoning", id: "rs_1", summary: [], ...more });

const chat = (messages, model = "gpt-4.1") => ({ model, messages });
const calling = (id, args = "{}") =>
  assistant(null, { tool_calls: [{ id, type: "function", function: { name: "read", arguments: args } }] });
const round = (id, args) => [user(), calling(id, args), { role: "tool", tool_call_id: id, content: "" }];

const turn = (role, ...parts) => ({ role, parts });
const asked = turn("user", { text: "Go on." });
const invoked = turn("model", { functionCall: { name: "read" } });
const responded = turn("user", { functionResponse: { name: "read" } });
const contents = (...turns) => ({ contents: turns });

const BROKEN = {
  messages: {
    schema: claude([user([{ type: "text" }])]),
    "opens-on-user": claude([assistant("Yes."), user()]),
    "system-placement": claude([user(), { role: "system", content: "Be brief." }, user()]),
    "long-lived-marks-first": claude([
      user([marked, text({ cache_control: { type: "ephemeral", ttl: "1h" } })]),
    ]),
    "compaction-first": reply({ type: "compaction", content: "So far.", signature: "signed" }),
    "no-empty-content": claude([user(" ")]),
    "results-follow-calls": reply(use()),
    "result-needs-open-call": claude([user([result()])]),
    "status-or-error": claude([
      user(),
      assistant([use()]),
      user([result("a", { status: "failed", is_error: true })]),
    ]),
    "call-ids": claude([user(), assistant([use("a.b")]), user([result("a.b")])]),
    "server-tool-pairs": reply({ type: "web_search_tool_result", tool_use_id: "a", content: [] }),
    "citation-needs-source": reply(text({ citations: [citation] })),
    "tool-reference-resolves": claude([
      user(),
      { role: "system", content: [{ type: "tool_removal", tool: { type: "tool_reference", name: "read" } }] },
    ]),
    "four-cache-marks": claude([user(Array.from({ length: 5 }, () => marked))]),
    "thinking-signature": reply({ type: "thinking", thinking: "Hm.", signature: "forged" }, text()),
    "thinking-opens-tool-round": claude([user(), assistant([use()]), user([result()])], {
      thinking: { type: "enabled", budget_tokens: 1_024 },
    }),
    "sealed-unchanged": reply({ type: "redacted_thinking", data: "forged" }, text()),
  },
  responses: {
    schema: gpt({ type: "function_call_output", call_id: "a" }),
    "reference-resolves": gpt({ type: "item_reference", id: "gone" }),
    "output-needs-call": gpt(output()),
    "call-needs-output": gpt(call()),
    "reasoning-stays-with-items": gpt(reasoning(), user()),
    "approval-needs-request": gpt({ type: "mcp_approval_response", approval_request_id: "a", approve: true }),
    "caller-needs-program": gpt(call("a", { caller: { type: "program", caller_id: "p" } }), output()),
    "trigger-last": gpt({ type: "compaction_trigger" }, user()),
    "updates-apart": gpt(
      user(),
      ...["low", "high"].map((effort) => ({ type: "configuration_update", reasoning: { effort } })),
    ),
    ids: gpt(call("a", { id: "fc" }), call("b", { id: "fc" }), output("a"), output("b")),
    "sealed-unchanged": gpt(reasoning({ encrypted_content: "forged" }), assistant("Yes.")),
  },
  chat: {
    schema: chat([{ role: "tool", content: "" }]),
    "results-follow-calls": chat([user(), calling("a"), user()]),
    "function-follows-call": chat([user(), { role: "function", name: "read", content: "" }]),
    "no-empty-reply": chat([user(), assistant(null), user()]),
    "arguments-are-json": chat(round("a", "{")),
    "call-ids": chat(round("short"), "devstral-small-2"),
    "roles-alternate": chat([user(), user()], "devstral-small-2"),
    "reasoning-returns": chat(round("reasoned")),
  },
  gemini: {
    schema: contents(turn("user", { text: 7 })),
    "no-empty-turn": contents(turn("user")),
    "calls-follow-user": contents(invoked, responded, asked),
    "responses-match-calls": contents(asked, invoked, asked),
    "server-tool-pairs": contents(asked, turn("model", { toolResponse: { id: "a" } }), asked),
    "first-call-signed": contents(asked, invoked, responded),
    "sealed-unchanged": contents(asked, turn("model", { text: "Yes.", thoughtSignature: "forged" }), asked),
  },
};

const ROUTES = {
  messages: ["/v1/messages", claude([user()])],
  responses: ["/v1/responses", gpt(user())],
  chat: ["/v1/chat/completions", chat([user()])],
  gemini: ["/v1beta/models/gemini-3-pro:generateContent", contents(asked)],
};

const provider = await startStrictProvider({
  answer: ({ api }) => (api === "chat" ? [{ ...calling("reasoned"), reasoning_content: "Hm." }] : "Done."),
});
afterAll(() => provider.close());

describe.each(APIS.map(({ name, rules }) => [name, rules]))("the strict provider of %s", (name, rules) => {
  const [path, valid] = ROUTES[name];
  const post = (body) => fetch(provider.origin + path, { method: "POST", body: JSON.stringify(body) });

  it.each(["schema", ...Object.keys(rules)])("refuses a breach of %s", async (rule) => {
    expect((await post(valid)).status).toBe(200);
    expect((await post(BROKEN[name][rule])).status).toBe(400);
    expect(provider.requests.at(-1).refusals.map((refusal) => refusal.rule)).toEqual([rule]);
  });
});
