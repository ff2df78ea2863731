import { appendFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { exportSession, fileStore, importSession, memoryStore } from "@ctxengine/core";
import { describe, expect, it, vi } from "vitest";
import {
  append,
  edit,
  expectCode,
  holding,
  logName,
  message,
  messages,
  rotation,
  scratchStore,
} from "./support.js";

const seqsOf = (entries) => entries.map(({ seq }) => seq);
const without = (entries, seq) => entries.filter((entry) => entry.seq !== seq);

describe("a log cut short", () => {
  it("under its writer's lease refuses the next append, which would leave a gap", async () => {
    const { open, path } = scratchStore();
    await holding(open(), async (lease) => {
      await lease.append(messages(1, 1));
      const { size } = statSync(path(logName(1)));
      await lease.append(messages(2, 2));
      truncateSync(path(logName(1)), size);
      await expect(lease.append(messages(3, 3))).rejects.toMatchObject({ code: "STORE_CONFLICT" });
    });
  });

  it("keeps whole batches only, wherever the cut is, and goes on", async () => {
    const { open, path, damages } = scratchStore();
    await append(open(), messages(1, 2));
    const file = path(logName(1));
    const first = statSync(file).size;
    await append(open(), messages(3, 5));
    const whole = readFileSync(file);
    const lineEnds = [...whole.keys()].filter((at) => at > first && whole[at] === 0x0a);
    const cuts = [first + 1, first + 30, ...lineEnds.flatMap((at) => [at - 1, at, at + 1])];
    for (const cut of cuts) {
      writeFileSync(file, whole.subarray(0, cut));
      damages.length = 0;
      const head = cut >= whole.length - 1 ? 5 : 2;
      const log = open();
      expect(await log.read()).toEqual(messages(1, head));
      await append(log, [message(head + 1)]);
      expect(await open().read()).toEqual(messages(1, head + 1));
      const setAside = damages.map(({ setAsideAt }) => readFileSync(setAsideAt));
      expect(setAside).toEqual(head === 2 ? [whole.subarray(first, cut)] : []);
    }
  });

  it.each([0, 10, 70])("goes on when a successor file has %i bytes left", async (size) => {
    const { open, path } = scratchStore();
    await append(open(), messages(1, 2));
    await append(open(), [rotation(3)]);
    truncateSync(path(logName(3)), size);
    const log = open();
    await append(log, [message(3)]);
    await append(log, [message(4)]);
    expect([await log.read(), await open().read()]).toEqual([messages(1, 4), messages(1, 4)]);
  });

  it("is not reported while its writer lives", async () => {
    const { open, path, damages } = scratchStore();
    await holding(open(), async (lease) => {
      await lease.append([message(1)]);
      appendFileSync(path(logName(1)), '{"seq":2,"la');
      expect(await open().read()).toEqual([message(1)]);
    });
    expect(damages).toEqual([]);
  });
});

describe("a damaged line", () => {
  const entries = messages(1, 3_000);

  it.each([
    ["a changed letter", 1_500, (text) => text.replace("message 1500", "massage 1500")],
    ["a changed seq", 1_500, (text) => text.replace('{"seq":1500,', '{"seq":9500,')],
    ["garbage of another length", 1_500, (text) => text.replace(/^\{"seq":1500,.*/m, "\0\xff not JSON")],
    ["the first", 1, (text) => text.replace('"message 1"', "?")],
    ["the last", 3_000, (text) => text.replace("message 3000", "?")],
  ])("(%s) is reported and set aside, and the rest is read", async (_, lost, change) => {
    const { open, path, damages } = scratchStore();
    await append(open(), entries);
    edit(path(logName(1)), change);
    const log = open();
    const rest = without(entries, lost);
    expect(await log.read()).toEqual(rest);
    expect(await log.read({ before: 1_502, limit: 3, fromEnd: true })).toEqual(
      rest.filter(({ seq }) => seq < 1_502).slice(-3),
    );
    expect(seqsOf(await log.get([2, lost, 2_999]))).toEqual([2, 2_999]);
    expect(seqsOf(await log.find(["m2", `m${lost}`, "m2999"]))).toEqual([2, 2_999]);
    expect(damages).toEqual([
      {
        place: expect.stringContaining(logName(1)),
        reason: expect.any(String),
        setAsideAt: expect.any(String),
      },
    ]);
    expect(readFileSync(path(logName(1))).includes(readFileSync(damages[0].setAsideAt))).toBe(true);
    const next = message(rest.at(-1).seq + 1, "next");
    await append(log, [next]);
    expect(await open().read()).toEqual([...rest, next]);
  });

  it("is a process warning where nobody listens", async () => {
    const { dir, open, path } = scratchStore();
    await append(open(), messages(1, 3));
    edit(path(logName(1)), (text) => text.replace("message 2", "?"));
    const warn = vi.spyOn(process, "emitWarning").mockImplementationOnce(() => {});
    await fileStore(dir).open("s").read();
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("set aside"), "ContextStoreDamage");
  });

  it("leaves a session that can be exported and imported", async () => {
    const { dir, open, path } = scratchStore();
    await append(open(), messages(1, 3));
    edit(path(logName(1)), (text) => text.replace("message 2", "?"));
    const [target, onDamage] = [memoryStore(), vi.fn()];
    await importSession(target, exportSession(fileStore(dir), "s", { onDamage }));
    expect(await target.open("s").read()).toMatchObject([
      message(1),
      { type: "rewrite", replacements: [] },
      message(3),
    ]);
    expect(onDamage).toHaveBeenCalledOnce();
  });

  it("in the header costs no entry", async () => {
    const { dir, open, path, damages } = scratchStore();
    await append(open(), messages(1, 3));
    edit(path(logName(1)), (text) => text.replace(/.*/, "garbage"));
    expect(await open().read()).toEqual(messages(1, 3));
    await fileStore(dir).list({ onDamage: (damage) => damages.push(damage) });
    expect(damages.at(-1).reason).toContain("not listed");
  });
});

it("reports lines and files that are gone", async () => {
  const { open, path, damages } = scratchStore();
  for (const batch of [messages(1, 3), [rotation(4), message(5)], [rotation(6)]]) await append(open(), batch);
  edit(path(logName(1)), (text) => text.replace(/^\{"seq":2,.*\n/m, ""));
  rmSync(path(logName(4)));
  expect(seqsOf(await open().read())).toEqual([1, 3, 6]);
  expect(damages.map(({ reason }) => reason)).toEqual([
    "entries 2 to 2 are missing",
    "entries 4 to 5 are missing",
  ]);
});

it("reads files that an editor saved with a byte order mark, CRLF and blank lines", async () => {
  const { open, path, damages } = scratchStore();
  const rows = Array.from({ length: 300 }, (_, value) => ({ key: `k${1_000 + value}`, value }));
  await append(open(), messages(1, 3));
  await holding(open(), (lease) => lease.writeState(rows));
  for (const name of [logName(1), "state.jsonl"]) {
    edit(path(name), (text) => `\xef\xbb\xbf${text.replaceAll("\n", "\r\n\r\n")}`);
  }
  expect([await open().read(), await open().state.list(), damages]).toEqual([messages(1, 3), rows, []]);
});

it.each([logName(1), "state.jsonl"])(
  "refuses a %s from a later release, and leaves it as it is",
  async (name) => {
    const { open, path } = scratchStore();
    const use = (seq) =>
      holding(open(), async (lease) => {
        await lease.append([message(seq)]);
        await lease.writeState([{ key: "k", value: seq }]);
      });
    await use(1);
    edit(path(name), (text) => `${text.replace(/"version":\d/, '"version":3')}something new`);
    const before = readFileSync(path(name));
    await expectCode(use(2), "STORE_VERSION_UNSUPPORTED");
    expect(readFileSync(path(name))).toEqual(before);
  },
);

describe("the index of ids", () => {
  it.each([
    ["missing", (file) => rmSync(file)],
    ["damaged", (file) => edit(file, (text) => text.replace('"hashes":"', '"hashes":"A'))],
    ["cut short", (file) => truncateSync(file, 2_000)],
  ])("is not needed when it is %s, and is made again", async (_, harm) => {
    const { open, path } = scratchStore();
    await append(open(), messages(1, 800));
    const intact = readFileSync(path("ids.index"), "utf8");
    harm(path("ids.index"));
    expect(seqsOf(await open().find(["m1", "m300", "m800", "m801"]))).toEqual([1, 300, 800]);
    await append(open(), messages(801, 1_100));
    expect(readFileSync(path("ids.index"), "utf8").startsWith(intact)).toBe(true);
  });

  it("is the same whether one writer appended the entries, or two in turns", async () => {
    const [whole, shared] = [scratchStore(), scratchStore()];
    await append(whole.open(), messages(1, 800));
    const writers = [shared.open(), shared.open()];
    for (let first = 1; first < 800; first += 50)
      await append(writers[Math.floor(first / 150) % 2], messages(first, first + 49));
    expect(readFileSync(shared.path("ids.index"), "utf8")).toBe(
      readFileSync(whole.path("ids.index"), "utf8"),
    );
    const ids = messages(1, 800).map(({ id }) => id);
    expect(await shared.open().find(ids)).toHaveLength(800);
  });

  it("is not believed once the log has taken another course", async () => {
    const { open, path } = scratchStore();
    await append(open(), messages(1, 250));
    const size = statSync(path(logName(1))).size;
    await append(open(), messages(251, 260));
    truncateSync(path(logName(1)), size);
    await append(
      open(),
      messages(251, 260).map(({ seq }) => message(seq, "other", `other${seq}`)),
    );
    expect(seqsOf(await open().find(["m252", "other253"]))).toEqual([253]);
  });
});

it.each(["before", "after"])("state survives damage to a value %s the file was first read", async (when) => {
  const { open, path, damages } = scratchStore();
  const rows = Array.from({ length: 1_000 }, (_, index) => ({ key: `k${index}`, value: `v${index}` }));
  await holding(open(), (lease) => lease.writeState(rows));
  const log = open();
  if (when === "after") await log.state.list();
  edit(path("state.jsonl"), (text) => text.replace('"v500"', '"V500"'));
  expect(await log.state.list()).toHaveLength(999);
  expect(damages).toHaveLength(1);
  await holding(log, (lease) => lease.writeState([{ key: "next", value: 1 }]));
  expect(await open().state.list()).toHaveLength(1_000);
});
