export const SUMMARY = "SUMMARY: the user looked up many orders.";

export function textIn(content) {
  if (!Array.isArray(content)) return content ?? "";
  return content.map((part) => part.text ?? "").join("\n");
}

const authorOf = (role) => (role === "user" || role === "tool" ? role : "model");

const READERS = {
  messages: ({ system, messages }) => [
    { from: "model", text: textIn(system) },
    ...messages.flatMap(({ role, content }) =>
      (typeof content === "string" ? [{ text: content }] : content).map((block) => ({
        from: block.type === "tool_result" ? "tool" : authorOf(role),
        text:
          block.text ??
          block.thinking ??
          (block.input ? block.name + JSON.stringify(block.input) : textIn(block.content)),
      })),
    ),
  ],
  responses: ({ instructions, input }) =>
    [
      { content: instructions },
      ...(typeof input === "string" ? [{ role: "user", content: input }] : input),
    ].map((item) => ({
      from: item.type === "function_call_output" ? "tool" : authorOf(item.role),
      text: textIn(item.content ?? item.output ?? item.arguments),
    })),
  chat: ({ messages }) =>
    messages.map(({ role, content, tool_calls: calls = [] }) => ({
      from: authorOf(role),
      text: textIn(content) + calls.map(({ function: call }) => call.name + call.arguments).join(""),
    })),
};

/** A request's prompt as a list of `{ from: "user" | "model" | "tool", text }`. */
export const textsOf = (api, body) => READERS[api](body);

/**
 * The scripted model.
 * "look up A and B" calls `lookup` twice at once, "call NAME {…}" calls that tool, and "say X" says X.
 * A prompt that offers no tools and holds no such request is a summarizer's.
 */
export function decide(texts, { tools }) {
  const index = texts.findLastIndex(({ from, text }) => from === "user" && /^(Turn \d+|Please)/m.test(text));
  const request = index < 0 ? "" : texts[index].text.match(/^(?:Turn \d+|Please).*/gm).at(-1);
  if (!tools?.length && !request.startsWith("Please")) return { text: SUMMARY, calls: [] };

  const results = texts.slice(index).filter(({ from }) => from === "tool");
  if (results.length > 0)
    return { text: `Found: ${results.map(({ text }) => text.slice(0, 40)).join("; ")}`, calls: [] };
  const keys = /look up (\w+(?: and \w+)*)/.exec(request)?.[1].split(" and ");
  if (keys)
    return {
      text: keys.length > 1 ? "Looking." : "",
      calls: keys.map((key) => ({ name: "lookup", input: { key } })),
    };
  const [, name, input] = /call (\w+) (\{.*\})/.exec(request) ?? [];
  if (name) return { text: "", calls: [{ name, input: JSON.parse(input) }] };
  return { text: /say (.*)/.exec(request)?.[1] ?? `Noted: ${request.slice(0, 30)}`, calls: [] };
}
