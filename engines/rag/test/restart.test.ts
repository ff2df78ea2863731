import { fileStore, memoryStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it } from "vitest";
import { SEGMENT_SIZE } from "../src/corpus/segment.js";
import { bury, ragHost, recall, recalledIn, reply, smallTalk, toolRound, user } from "./support.js";

it("reopens a long session from its stored index, and recalls the same", async () => {
  const folder = tempFolder();
  const open = async () => {
    const counted = [];
    const countTokens = (text) => (counted.push(text), Math.ceil(text.length / 4));
    const host = ragHost({ store: fileStore(folder), countTokens });
    return { host, counted, session: await host.session("chat") };
  };
  const question = `What about x7, x${SEGMENT_SIZE / 2} and y${SEGMENT_SIZE + 20}?`;

  const first = await open();
  await bury(first.session, smallTalk(SEGMENT_SIZE + 50));
  const before = await recall(first.session, question);
  await first.host.dispose();
  expect(before).toMatch(new RegExp(`x7\\.[^]*x${SEGMENT_SIZE / 2}\\.[^]*y${SEGMENT_SIZE + 20}\\.`));

  const second = await open();
  expect(await recall(second.session, question)).toBe(before);
  // Indexing counts each passage, so this is how much was indexed again.
  expect(second.counted.length).toBeLessThan(SEGMENT_SIZE / 2);
  await second.host.dispose();
});

it("shows the same passages after a restart in the middle of a compacted tool loop", async () => {
  const store = memoryStore();
  const host = ragHost({ store });
  const session = await host.session("chat");
  await bury(session, [user("The invoice is in the red folder."), reply("Noted.")]);
  await session.append(user("Find the invoice."));
  const first = recalledIn(await session.assemble());
  for (let round = 0; round < 10; round++) {
    await session.append(toolRound(`call${round}`, `Invoice ${round} is not the one. `.repeat(20)));
    await session.assemble();
  }
  await host.dispose();

  expect(first).toContain("red folder");
  expect(recalledIn(await (await ragHost({ store }).session("chat")).assemble())).toBe(first);
});

it("recalls turns that another host served", async () => {
  const store = memoryStore();
  const [one, two] = [await ragHost({ store }).session("chat"), await ragHost({ store }).session("chat")];
  await bury(one, []);
  await bury(two, [user("The safe opens with 4417."), reply("Noted.")]);
  expect(await recall(one, "How does the safe open?")).toContain("4417");
});
