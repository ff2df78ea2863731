import { fromOpenAIChat } from "@ctxengine/formats";
import { expect, it } from "vitest";
import { hashRound } from "../src/bridge/hash-chain.js";
import { ListReader, opensWithAssistant } from "../src/bridge/list-reader.js";

const file = { type: "file", data: new Uint8Array([1, 2]), url: new URL("https://a.test/b") };

// Messages are stored under these ids, so they must not change within a version.
it.each([
  ["ASCII", "Hello", "r1-FgL96AvCJ4WoJW9k9_HwFlh12-s"],
  ["a short text that is not ASCII", "é😀 and a lone \ud800", "r1-gsBkSJStMngfMGqydk8rcaSRczQ"],
  ["a text that outgrows the buffer", "日本".repeat(100_000), "r1-0JiP7064EP_6Gew8gmewJgjoXu0"],
  [
    "values that are not JSON",
    [{ ...file, at: new Date(0), n: 1.5, no: null }],
    "r1-PHeGF19A0vb2PuKGzb47AtWIA_0",
  ],
])("hashes %s to the id that stores hold", (_, content, id) => {
  expect(hashRound("r1-parent", [{ role: "user", content }]).id).toBe(id);
});

it("reuses a round's hash but not its messages when only an incidental field differs", async () => {
  const shape = { read: fromOpenAIChat, opensReply: opensWithAssistant, incidental: ["name"] };
  const listOf = (name, content = "Hello") => [
    { role: "user", content: "Hi" },
    { role: "assistant", content, name },
  ];
  const first = new ListReader(shape, listOf("ann"));
  const known = await first.hash();
  first.round(1);

  const renamed = new ListReader(shape, listOf("bob"), known);
  expect((await renamed.hash()).rounds[1]).toBe(known.rounds[1]);
  expect(renamed.round(1)[0].name).toBe("bob");

  const edited = new ListReader(shape, listOf("ann", "Goodbye"), known);
  await edited.hash();
  expect(edited.ids[1]).not.toBe(first.ids[1]);
});
