import { readdirSync } from "node:fs";
import { exportSession, fileStore, importSession, memoryStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { ask, reopen } from "@ctxengine/test/stored-formats/expectations";
import {
  converse,
  embedderNoting,
  FACT,
  hostFor,
  QUESTION,
  SCOPE,
} from "@ctxengine/test/stored-formats/scenario";
import { expect, it } from "vitest";

it("a deletion takes the vectors, the notes in the scope and every file", async () => {
  const dir = tempFolder();
  const store = fileStore(dir);
  const host = hostFor("rag", store, { embedder: embedderNoting() });
  await converse(await host.session("chat", { scope: SCOPE }));
  expect((await store.open("chat").state.list()).map(({ key }) => key).join()).toContain("vectors/");
  const askAnother = async () => {
    const pending = [{ role: "user", content: QUESTION }];
    return JSON.stringify(
      (await (await host.session("another", { scope: SCOPE })).assemble({ pending })).messages,
    );
  };
  expect(await askAnother()).toContain(FACT);

  expect(await host.deleteSession("chat")).toBe(true);
  expect(await askAnother()).not.toContain(FACT);
  await host.deleteSession("another");
  await host.dispose();
  expect(
    readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  ).toEqual([]);
});

it("a session that is imported under another id goes on with its engine's state", async () => {
  const [origin, target, embedded] = [memoryStore(), memoryStore(), []];
  await converse(await reopen(origin, "rag", "chat", { embedder: embedderNoting() }));
  await importSession(target, exportSession(origin, "chat"), { sessionKey: "copy" });
  const session = await reopen(target, "rag", "copy", { embedder: embedderNoting(embedded) });
  expect(await ask(session)).toContain(FACT);
  expect(embedded.filter((passage) => passage.includes(FACT))).toEqual([]);
});

/** Tells `onRead` how many entries or rows each read gave. */
function watched(store, onRead) {
  const counting = (read) => async (query) => {
    const found = await read(query);
    onRead(found.length);
    return found;
  };
  const open = (sessionKey) => {
    const log = store.open(sessionKey);
    const state = { ...log.state, list: counting(log.state.list) };
    return { ...log, read: counting(log.read), get: counting(log.get), state };
  };
  return { ...store, open };
}

it.each(["legacy", "rolling-window", "summarizing"])(
  "%s reopens a long session from its tail",
  async (id) => {
    const store = memoryStore();
    const session = await reopen(store, id, "long");
    const note = (index) => [
      { role: "user", content: `Note ${index}` },
      { role: "assistant", content: "Noted." },
    ];
    await session.pin((await session.append(note(0)))[0]);
    for (let start = 1; start < 3_000; start += 100) {
      await session.turn(Array.from({ length: 100 }, (_, index) => note(start + index)).flat(), () =>
        session.assemble(),
      );
    }
    await session.close();

    let read = 0;
    const reopened = await reopen(
      watched(store, (count) => (read += count)),
      id,
      "long",
    );
    expect(await ask(reopened)).toContain('"Note 0"');
    await reopened.endTurn();
    expect(read).toBeLessThan((await store.list())[0].entries / 10);
  },
);
