import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { hostServices } from "../../src/index.js";
import { notingPlugin, register, tempFolder, texts, turn, user } from "./fixtures.js";

const S = { sessionId: "s" };

function onDisk(overrides?) {
  const agentDir = tempFolder();
  const { plugin, noted } = notingPlugin(overrides);
  const warnings = [];
  const logger = { warn: (line) => warnings.push(line) };
  const folder = join(agentDir, "ctxengine", "noting");
  return {
    noted,
    warnings,
    folder,
    restart: () => register(plugin, { logger })({ agentDir }),
    file: () => join(folder, readdirSync(folder)[0]),
  };
}

const commit = (advancementKey, messages = turn(advancementKey)) => ({ ...S, advancementKey, messages });

it("keeps commits and compactions through a restart", async () => {
  const { restart } = onDisk();
  const turns = [commit("a"), commit("b")];
  for (const each of turns) expect(await restart().commitTurn(each)).toEqual({ status: "committed" });
  await restart().compact(S);

  expect(await restart().commitTurn(turns[0])).toEqual({ status: "duplicate" });
  const { messages } = await restart().assemble({ ...S, messages: turns.flatMap((each) => each.messages) });
  expect(texts(messages)).toEqual([expect.stringContaining("SUMMARY"), "ask b", "answer b"]);
});

it("lets one of several writers commit a key, and loses none of their other turns", async () => {
  const { restart, noted } = onDisk();
  const same = commit("same");
  const writers = [restart(), restart(), restart()];
  const results = await Promise.all(writers.map((writer) => writer.commitTurn(same)));
  await Promise.all(writers.map((writer, index) => writer.commitTurn(commit(`${index}`))));

  expect(results.map(({ status }): string => status).sort()).toEqual(["committed", "duplicate", "duplicate"]);
  expect(noted.committed.map((messages): string => messages[0].content).sort()).toEqual([
    "ask 0",
    "ask 1",
    "ask 2",
    "ask same",
  ]);
});

it("holds a turn exactly once after a crash at any point of its commit", async () => {
  const { restart, file, noted, warnings } = onDisk();
  await restart().commitTurn(commit("a"));
  const before = readFileSync(file()).length;
  const second = commit("b");
  await restart().commitTurn(second);
  const whole = readFileSync(file());

  for (let length = before; length <= whole.length; length += 13) {
    writeFileSync(file(), whole.subarray(0, length));
    await restart().commitTurn(second);
    await restart().compact(S);
    expect(texts(noted.compacted.at(-1).messages)).toEqual(["ask a", "answer a", "ask b", "answer b"]);
  }
  expect(warnings[0]).toContain("damaged record");
});

it("delivers a turn again when the engine failed to take it", async () => {
  const taken = [];
  let fails = true;
  const { restart } = onDisk({
    async commitTurn({ advancementKey }) {
      if (fails) throw new Error("busy");
      taken.push(advancementKey);
      return { status: "committed" };
    },
  });
  await expect(restart().commitTurn(commit("a"))).rejects.toThrow("busy");
  fails = false;
  await restart().commitTurn(commit("a"));
  expect(taken).toEqual(["a"]);
});

it("refuses a log of a later format, and starts anew when the file is deleted", async () => {
  const { restart, file } = onDisk();
  const engine = restart();
  await engine.commitTurn(commit("a"));
  appendFileSync(file(), '{"version":2}\n');
  await expect(engine.commitTurn(commit("b"))).rejects.toThrow(/format version 2/);
  await expect(engine.commitTurn(commit("b"))).rejects.toThrow(/format version 2/);
  rmSync(file());
  expect(await engine.commitTurn(commit("a"))).toEqual({ status: "committed" });
});

it("gives every session id its own file inside the engine's folder", async () => {
  const { restart, folder } = onDisk();
  const sessionIds = ["../up", "a/b", "a_b", "A_B", "", "会话".repeat(300)];
  for (const sessionId of sessionIds) {
    expect(await restart().commitTurn({ ...commit("a"), sessionId })).toEqual({ status: "committed" });
  }
  expect(readdirSync(folder)).toHaveLength(sessionIds.length);
});

it("offers storage and a paged transcript, which expire with the call", async () => {
  let later;
  const { restart } = onDisk({
    async assemble({ messages }) {
      const { storage, scopeStorage, transcript } = hostServices();
      await storage.write(["k/\u{10000}", "k/\uffff", "k/a", "k/b"].map((key) => ({ key, value: key })));
      await storage.write([{ key: "k/b", value: undefined }]);
      expect(await storage.write([{ key: "x", value: 1 }], { unlessExists: "k/a" })).toBe(false);
      const listed = await storage.list({ prefix: "k/", after: "k/a" });
      expect(listed.map(({ key }) => key)).toEqual(["k/\uffff", "k/\u{10000}"]);
      expect(await scopeStorage.get("k/a")).toBeUndefined();

      const page = await transcript.read({ limit: 3 });
      expect(page).toMatchObject({ cursor: 3, hasMore: true });
      expect((await transcript.read({ after: 3 })).entries).toMatchObject([{ seq: 4, turn: "committed" }]);
      expect((await transcript.read({ after: 4, includeCurrentTurn: true })).entries).toMatchObject([
        { turn: "open" },
      ]);
      expect(await transcript.get([transcript.seqOf(messages[2])])).toEqual([
        { seq: 3, message: messages[2] },
      ]);
      later = new Promise((resolve) => setTimeout(resolve)).then(hostServices);
      return { messages, estimatedTokens: 0 };
    },
  });
  await restart().assemble({ ...S, messages: [...turn("a"), ...turn("b"), user("now")] });
  await expect(later).rejects.toThrow("needs a call about a session");
});
