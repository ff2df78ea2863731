import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  fdatasync,
  mkdirSync,
  read,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileStore } from "@ctxengine/core";
import { describe, expect, it, vi } from "vitest";
import {
  append,
  edit,
  expectCode,
  filesUnder,
  holding,
  logName,
  message,
  messages,
  rotation,
  runChild,
  scratchStore,
} from "./support.js";

vi.mock("node:fs", async (actual) => (await import("./spied-fs.js")).withSpies(await actual()));

describe("files", () => {
  it("are not made by reading", async () => {
    const dir = join(scratchStore().dir, "new");
    const store = fileStore(dir);
    const log = store.open("s");
    await Promise.all([log.read(), log.find(["a"]), log.state.list(), store.list(), store.delete("s")]);
    expect(existsSync(dir)).toBe(false);
  });

  it("are private, and stay inside the folder", async () => {
    const { dir } = scratchStore();
    const store = fileStore(join(dir, "store"));
    await append(store.open("../../x"), messages(1, 300));
    await store.scopeState("../../y").write("../../x", [{ key: "k", value: 1 }]);
    expect(readdirSync(dir)).toEqual(["store"]);
    const shared = readdirSync(dir, { recursive: true }).filter(
      (name) => statSync(join(dir, name)).mode & 0o077,
    );
    expect(shared).toEqual([]);
  });

  it.each([
    [2, true],
    [1, false],
  ])("of version %i hold a large result compressed: %s, and give it back", async (version, isCompressed) => {
    const { open, path } = scratchStore();
    await append(open(), [message(1)]);
    edit(path(logName(1)), (text) => text.replace('"version":2', `"version":${version}`));
    const content = "The test passed. ".repeat(1_000);
    const result = {
      ...message(2),
      message: { id: message(2).id, role: "toolResult", toolCallId: "c", content },
    };
    await append(open(), [result]);
    expect(statSync(path(logName(1))).size < content.length / 4).toBe(isCompressed);
    expect(await open().read({ after: 1 })).toEqual([result]);
  });

  it("rotate at a compaction that says so, and leave the old file as it was", async () => {
    const { open, path } = scratchStore();
    const log = open();
    await append(log, messages(1, 2));
    const before = readFileSync(log.file());
    await append(log, [rotation(3)]);
    await append(log, [{ ...rotation(4), rotates: false }]);
    expect(log.file()).toBe(path(logName(3)));
    expect(readFileSync(path(logName(1)))).toEqual(before);
  });

  it("keep nothing of a deleted session, overwritten scope rows included", async () => {
    const store = scratchStore();
    const files = fileStore(store.dir);
    await append(store.open("s"), [message(1, "secret")]);
    await files.scopeState("user").write("s", [
      { key: "a", value: "secret" },
      { key: "b", value: "secret" },
    ]);
    await files.scopeState("user").write("other", [{ key: "a", value: "public" }]);
    await files.delete("s");
    expect(filesUnder(store.dir).filter((file) => readFileSync(file).includes("secret"))).toEqual([]);
  });

  it("that a crash left of a deleted session go with the next deletion, and the user's own stay", async () => {
    const { dir, open } = scratchStore();
    await append(open(), [message(1)]);
    for (const name of [`deleted-${randomUUID()}.tmp`, "deleted-notes", "trash"]) {
      mkdirSync(join(dir, name));
      writeFileSync(join(dir, name, "file"), "");
    }
    await fileStore(dir).delete("s");
    expect(filesUnder(dir).sort()).toEqual([join(dir, "deleted-notes/file"), join(dir, "trash/file")]);
  });

  it("do not grow with overwritten state", async () => {
    const { open, path } = scratchStore();
    await holding(open(), async (lease) => {
      for (let turn = 0; turn < 200; turn++) {
        await lease.writeState([
          { key: "big", value: `${turn}`.padEnd(50_000) },
          { key: `turn/${turn}`, value: 1 },
        ]);
      }
    });
    expect(statSync(path("state.jsonl")).size).toBeLessThan(1_000_000);
    expect(await open().state.list({ prefix: "turn/" })).toHaveLength(200);
    expect(await open().state.get("big")).toBe("199".padEnd(50_000));
  });

  it("give each process the same state, whichever wrote, deleted or rewrote it", async () => {
    const { open } = scratchStore();
    const [logs, expected] = [[open(), open()], new Map()];
    let seed = 1;
    const below = (bound) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
    for (let step = 0; step < 300; step++) {
      const changes = Array.from({ length: 1 + below(3) }, () => ({
        key: `k${below(10)}`,
        value: [undefined, step, { step }, `${step}`.padEnd(30_000)][below(4)],
      }));
      await holding(logs[below(2)], (lease) => lease.writeState(changes));
      for (const { key, value } of changes) expected.set(key, value);
      if (below(8) === 0) logs[below(2)] = open();
      const [{ state }, key] = [logs[below(2)], `k${below(10)}`];
      expect(await state.get(key)).toEqual(expected.get(key));
      if (below(8) > 0) continue;
      const keys = [...expected.keys()]
        .filter((each) => expected.get(each) !== undefined)
        .sort((a, b) => a.localeCompare(b));
      expect(await state.list()).toEqual(keys.map((each) => ({ key: each, value: expected.get(each) })));
    }
  });

  it("are read only in small part for the end of a long log, and for a key that was set lately", async () => {
    const { open, path } = scratchStore();
    await holding(open(), async (lease) => {
      await lease.append(messages(1, 20_000).map(({ seq }) => message(seq, "x".repeat(300))));
      await lease.writeState(
        Array.from({ length: 5_000 }, (_, n) => ({ key: `k${n}`, value: "x".repeat(1_000) })),
      );
    });
    read.mockClear();
    const log = open();
    const found = [
      await log.read({ fromEnd: true, limit: 100 }),
      await log.get([9_000]),
      await log.find(["m77"]),
    ];
    expect(found.flat()).toHaveLength(102);
    expect(await log.state.get("k4900")).toHaveLength(1_000);
    const stored = statSync(path(logName(1))).size + statSync(path("state.jsonl")).size;
    expect(read.mock.calls.reduce((sum, call) => sum + call[3], 0)).toBeLessThan(stored / 10);
  });
});

describe("a write", () => {
  it("is not acknowledged, or kept, unless it reached the disk", async () => {
    const { open } = scratchStore();
    const log = open();
    await append(log, [message(1)]);
    for (const entry of [message(2), rotation(2)]) {
      fdatasync.mockImplementationOnce((_, done) => done(new Error("EIO")));
      await expectCode(append(log, [entry]), "STORE_FAILED");
      expect(await open().read()).toEqual([message(1)]);
    }
    await append(log, [message(2)]);
    expect(await open().read()).toEqual(messages(1, 2));
  });

  it("to the log and one to the state do not mix, when each makes a file at the same time", async () => {
    const { open, damages } = scratchStore();
    await holding(open(), (lease) =>
      Promise.all([lease.append([message(1)]), lease.writeState([{ key: "k", value: 1 }])]),
    );
    expect([await open().read(), await open().state.get("k"), damages]).toEqual([[message(1)], 1, []]);
  });

  it("that does not fit fails whole, and the next works once there is room", async () => {
    const { dir, open, damages } = scratchStore();
    const { log, state } = JSON.parse(await runChild("fill.mjs", [dir], "ulimit -f 64").output);
    for (const failure of [log, state]) {
      expect(failure).toMatchObject({ code: "STORE_FAILED", message: expect.stringContaining("EFBIG") });
    }
    expect(await open().read()).toHaveLength(3 * log.count);
    expect(await open().state.list()).toHaveLength(2 * state.count);
    await append(open(), [message(3 * log.count + 1)]);
    expect(damages).toEqual([]);
  });

  it("needs few descriptors, however many sessions are in use", async () => {
    expect(await runChild("crowd.mjs", [scratchStore().dir, "600"], "ulimit -n 128").output).toBe("600\n");
  });
});

describe("a lock", () => {
  it("of a live process is refused with its pid, and of a dead one is taken at once", async () => {
    const { dir, open } = scratchStore();
    const { child, output } = runChild("hold.mjs", [dir]);
    await Promise.race([once(child.stdout, "data"), output]);
    await expect(open().acquire({ waitMs: 30 })).rejects.toThrow(`held by process ${child.pid}`);
    child.kill("SIGKILL");
    await output;
    await (await open().acquire({ waitMs: 0 })).release();
  });

  it.runIf(process.platform === "linux")("is not kept by a new process with the holder's pid", async () => {
    const { open, path } = scratchStore();
    const claim = await holding(open(), async (lease) => {
      await lease.append([message(1)]);
      return readdirSync(path("lock"))[0];
    });
    writeFileSync(path(`lock/${claim.replace(/\.\d+\./, ".1.")}`), "");
    await (await open().acquire({ waitMs: 0 })).release();
  });

  it("from another container holds until its heartbeat stops", async () => {
    const { open, path } = scratchStore();
    await append(open(), [message(1)]);
    const claim = path("lock/1.1.abcdef.0");
    writeFileSync(claim, "");
    await expectCode(open().acquire({ waitMs: 0 }), "SESSION_BUSY");
    utimesSync(claim, 0, 0);
    await (await open().acquire({ waitMs: 0 })).release();
  });
});

it("lists a session's scope rows while the session is being deleted", async () => {
  const store = fileStore(scratchStore().dir);
  await store.scopeState("ann").write("chat", [{ key: "a", value: 1 }]);
  const [rows] = await Promise.all([store.ownedScopeKeys("chat"), store.delete("chat")]);
  expect([[], [{ scope: "ann", key: "a" }]]).toContainEqual(rows);
});

it("lists sessions by a key's latest value, and not by text in other values", async () => {
  const store = fileStore(scratchStore().dir);
  const write = (session, ...changes) => holding(store.open(session), (lease) => lease.writeState(changes));
  await write("moved", { key: "team", value: "a" }, { key: "team", value: "b" });
  await write("left", { key: "team", value: "a" }, { key: "team" });
  await write("quoting", { key: "other", value: { first: 1, key: "team", value: "a" } });
  await write("stayed", { key: "team", value: "a" }, { key: "teams", value: "b" });
  const listed = await store.list({ having: { key: "team", value: "a" } });
  expect(listed.map(({ sessionKey }) => sessionKey)).toEqual(["stayed"]);
});
