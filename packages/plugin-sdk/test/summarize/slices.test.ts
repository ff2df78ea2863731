import { sliceUp, textOf } from "@ctxengine/plugin-sdk";
import { expect, it } from "vitest";

const result = (text) => ({ role: "toolResult", toolCallId: "1", toolName: "read", content: text });

it("counts a whole message only if it is a result that may need clipping", async () => {
  const counted = [];
  const countText = (text) => Buffer.byteLength(text);
  const countMessage = (message) => (counted.push(message), countText(textOf(message)));
  // The last has fewer characters than the limit of 400 tokens, and more tokens.
  const messages = [
    { role: "user", content: "word ".repeat(200) },
    result("short"),
    result("語".repeat(200)),
  ];

  const [slice] = await sliceUp(messages, { sliceTokens: 5_000, budget: 100 }, { countText, countMessage });
  expect(counted).toEqual([messages[2]]);
  expect(slice.text.split("[tool read]").map((text) => text.includes("clipped"))).toEqual([
    false,
    false,
    true,
  ]);
});
