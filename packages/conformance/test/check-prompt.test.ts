import { checkPrompt, countPrompt } from "@ctxengine/conformance";
import { describe, expect, it } from "vitest";

const user = (content, id) => ({ role: "user", content, id });
const reply = (...content) => ({ role: "assistant", content });
const text = (text) => ({ type: "text", text });
const call = (id, values = {}) => ({ type: "toolCall", id, name: "read", arguments: values });
const result = (toolCallId, content = "done") => ({ role: "toolResult", toolCallId, content });
const thinking = { type: "thinking", thinking: "Hmm.", thinkingSignature: "sig" };
const ask = user("Read the file.");
const long = "The quick brown fox jumps over the lazy dog. ".repeat(50);
const clipped = "The quick brown\n[… 2000 characters clipped …]\ndog. ";

function rules(messages, options = {}) {
  return checkPrompt({ messages }, { budget: 1000, ...options }).map(({ rule }) => rule);
}

describe("checkPrompt", () => {
  it("accepts a valid prompt", () => {
    const messages = [ask, reply(thinking, call("a"), call("b")), result("b"), result("a")];
    expect(rules(messages, { history: messages })).toEqual([]);
  });

  it.each([
    ["over-budget", [user(long + long + long)]],
    [
      "over-budget",
      [user(Array.from({ length: 20 }, () => ({ type: "image", data: "", mimeType: "image/png" })))],
    ],
    ["over-budget", [ask, reply({ type: "opaque", part: { content: { stdout: long.repeat(3) } } })]],
    ["over-budget", [user([{ type: "file", mimeType: "text/plain", data: btoa(long.repeat(3)) }])]],
    ["opening", []],
    ["opening", [reply(text("Hi")), ask]],
    ["role", [ask, { role: "compactionSummary", summary: "Before" }]],
    ["empty-message", [ask, reply(thinking)]],
    ["empty-message", [ask, reply(call("a")), result("a", " ")]],
    ["empty-block", [user([text("Hi"), text("")])]],
    ["misplaced-block", [user([call("a")])]],
    ["broken-call", [ask, reply(call("a", null)), result("a")]],
    ["missing-result", [ask, reply(call("a")), ask]],
    ["missing-result", [ask, reply(call("a"), call("b")), result("a")]],
    ["orphan-result", [ask, result("a")]],
    ["orphan-result", [ask, reply(call("a")), result("a"), result("a")]],
    ["duplicate-call-id", [ask, reply(call("a")), result("a"), reply(call("a")), result("a")]],
    ["ill-formed-text", [ask, reply(call("a", { path: ["\ud83d"] })), result("a")]],
  ])("finds %s", (rule, messages) => {
    expect(rules(messages)).toEqual([rule]);
  });

  it("allows signed thinking only after the prefix that it was signed for", () => {
    const signedFor = () => ({ messages: [ask] });
    expect(rules([ask, reply(thinking, text("Yes"))], { signedFor })).toEqual([]);
    expect(rules([user("Edited"), reply(thinking, text("Yes"))], { signedFor })).toEqual(["stale-thinking"]);
  });

  it("finds a task that is lost", () => {
    const history = [ask, reply(call("a")), result("a")];
    expect(rules([user("Something else"), ...history.slice(1)], { history })).toEqual(["request-lost"]);
    expect(rules([user("Hi", "1"), user("Hi", "1")], { history: [user("Hi", "1")] })).toEqual([
      "request-doubled",
    ]);
    expect(rules([ask], { history })).toEqual(["round-lost"]);
    expect(rules([ask, reply(call("a")), result("a", "made up")], { history })).toEqual(["round-lost"]);
    expect(rules([ask, reply(text("Hi"))], { history: [ask] })).toEqual(["ending"]);
    expect(rules([ask], { systemPrompt: "Be brief." })).toEqual(["system-prompt"]);
    expect(rules([ask, reply(call("a_2")), result("a_2")], { history })).toEqual([]);
  });

  it("allows a clip only where the task cannot fit", () => {
    expect(rules([user(clipped)], { history: [user(long)], budget: 100 })).toEqual([]);
    expect(rules([user(clipped)], { history: [user(long)] })).toEqual(["needless-clip"]);
  });
});

describe("countPrompt", () => {
  it("counts the system prompt, tools and messages, and special tokens as text", () => {
    const prompt = { systemPrompt: "Hello world", messages: [user("<|endoftext|>")] };
    expect(countPrompt(prompt)).toBe(2 + 4 + 7);
    expect(countPrompt(prompt, { tools: [{ name: "read" }] })).toBe(2 + 4 + 7 + 5);
  });
});
