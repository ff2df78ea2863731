import { withContext } from "@ctxengine/adapters/openai";
import { createContextHost, memoryStore } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { ENGINES } from "@ctxengine/test/drivers/all";
import fc from "fast-check";
import OpenAI from "openai-6";
import { describe, expect, it, onTestFinished } from "vitest";

const TASK = { role: "user", content: "Check every valve." };
const callOf = (step, input = `{"valve":${step}}`) => ({
  role: "assistant",
  tool_calls: [{ id: `call_${step}`, type: "function", function: { name: "check", arguments: input } }],
  content: null,
});
const reportOf = (step) => `Report R${step}X: ${"the pressure holds. ".repeat(30)}`;
const roundOf = (step, content = reportOf(step)) => [
  callOf(step),
  { content, tool_call_id: `call_${step}`, role: "tool" },
];
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const rounds = (from, to) => range(from, to).flatMap((step) => roundOf(step));

/** `send(list, reply)` makes one call, and returns the messages that the provider got. */
function agent({ store = memoryStore(), ...options } = {}) {
  const counts = { read: 0 };
  const counted = (log) => ({
    ...log,
    read: (query) => log.read(query).then((page) => ((counts.read += page.length), page)),
  });
  const warnings = [];
  const host = createContextHost({
    store: { ...store, open: (key) => counted(store.open(key)) },
    strict: true,
    logger: { info() {}, warn: (text) => warnings.push(text), error() {} },
    ...options,
  });
  onTestFinished(() => host.dispose());
  async function send(messages, reply = { role: "assistant", content: "Done." }, session?) {
    let sent;
    async function fetch(_url, { body }) {
      sent = JSON.parse(body).messages;
      return Response.json({ choices: [{ message: reply }] });
    }
    const client = withContext(
      new OpenAI({ apiKey: "none", fetch }),
      session ?? (await host.session("chat")),
    );
    await client.chat.completions.create({ model: "gpt-5", messages });
    return sent;
  }
  const texts = async (branch = "all") =>
    (await (await host.session("chat")).history({ branch })).map(textOf);
  const reports = async () => (await texts()).filter((text) => text.startsWith("Report"));
  return { host, store, send, texts, reports, counts, warnings };
}

describe.each([
  ["blanks", () => "[Old tool result content cleared]"],
  ["empties", () => ""],
  ["trims", (text) => `${text.slice(0, 9)}… 600 characters omitted …${text.slice(-9)}`],
])("a client that %s its old results", (_name, shorten) => {
  const listAt = (count) => [
    TASK,
    ...range(0, count).flatMap((step) =>
      roundOf(step, step < count - 2 ? shorten(reportOf(step)) : reportOf(step)),
    ),
  ];

  it("is stored once, read at a flat cost, and sent as it came, also after a restart", async () => {
    const first = agent({ tokenBudget: 3_000 });
    for (const count of range(0, 30)) {
      first.counts.read = 0;
      expect(await first.send(listAt(count), callOf(count))).toEqual(listAt(count));
    }
    expect(first.counts.read).toBeLessThan(5);
    const second = agent({ tokenBudget: 3_000, store: first.store });
    expect(await second.send(listAt(30))).toEqual(listAt(30));
    expect(await second.texts()).toEqual([
      TASK.content,
      ...range(0, 30).flatMap((step) => ["", reportOf(step)]),
      "Done.",
    ]);
  });
});

it.each([
  ["changed", "Report R1X: the valve leaks."],
  ["redacted", "[REDACTED]"],
])("takes a result that was %s for an edit, which leaves the summary too", async (_name, content) => {
  const { send, texts } = agent({ tokenBudget: 2_000, engine: ENGINES.rag });
  const list = [TASK, ...roundOf(0), ...roundOf(1, "The code is hunter2."), ...rounds(2, 30)];
  await send(list);
  const edited = [...list.with(4, roundOf(1, content)[1]), { role: "user", content: "What is the code?" }];
  expect(JSON.stringify(await send(edited))).not.toContain("hunter2");
  expect(await texts("current")).toContain(content);
});

it("stores a newest result that only looks blanked", async () => {
  const { send, texts } = agent();
  await send([TASK, ...roundOf(0)]);
  await send([TASK, ...roundOf(0, "[no match]")]);
  expect(await texts("current")).toEqual([TASK.content, "", "[no match]", "Done."]);
});

describe("a sliding window", () => {
  const windowAt = (count, size) => [TASK, ...rounds(Math.max(0, count - size), count)];

  it("is stored once and read at a flat cost, and the current branch is the list", async () => {
    const { send, reports, texts, counts } = agent();
    for (const count of range(0, 40)) {
      counts.read = 0;
      expect(await send(windowAt(count, 5), callOf(count))).toEqual(windowAt(count, 5));
    }
    expect(counts.read).toBeLessThan(5);
    expect(await reports()).toEqual(range(0, 39).map(reportOf));
    expect((await texts("current")).filter(Boolean)).toEqual([TASK.content, ...range(34, 39).map(reportOf)]);
  });

  it.each(Object.keys(ENGINES))(
    "that is over the budget leaves no trace of what it dropped on %s",
    async (id) => {
      const { send, reports } = agent({ tokenBudget: 1_500, engine: ENGINES[id] });
      for (const count of range(14, 26)) {
        const sent = JSON.stringify(await send(windowAt(count, 16), callOf(count)));
        for (const step of range(0, Math.max(0, count - 16))) expect(sent).not.toContain(`R${step}X`);
        expect(sent).toContain(`R${count - 1}X`);
      }
      expect(await reports()).toHaveLength(25);
    },
  );
});

it("makes the current branch the list, through any run of slides, blanks, edits and restarts", async () => {
  const move = fc.record({
    back: fc.constantFrom(0, 0, 0, 1, 3),
    size: fc.constantFrom(3, 4, 6, 99, 99),
    blanks: fc.boolean(),
    echoes: fc.boolean(),
    restart: fc.constantFrom(false, false, true),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(move, { minLength: 10, maxLength: 24 }),
      fc.boolean(),
      async (moves, isTight) => {
        const { host, send, texts } = agent({ tokenBudget: isTight ? 900 : 50_000 });
        const steps = [];
        for (const [index, { back, size, blanks, echoes, restart }] of moves.entries()) {
          if (restart) await (await host.session("chat")).close();
          steps.splice(Math.max(0, steps.length - back), back, index);
          const shown = steps.slice(-size);
          const list = [
            TASK,
            ...shown.flatMap((step, at) =>
              roundOf(step, blanks && at < shown.length - 2 ? "[cleared]" : undefined),
            ),
          ];
          const sent = await send(list, echoes ? callOf(index + 1) : undefined);
          if (!isTight) expect(sent).toEqual(list);
          for (const [, step] of JSON.stringify(sent).matchAll(/R(\d+)X/g))
            expect(shown).toContain(Number(step));
          const current = await (await host.session("chat")).history({ branch: "current" });
          expect(current.flatMap(({ toolCallId }) => toolCallId ?? [])).toEqual(
            shown.map((step) => `call_${step}`),
          );
          expect(await texts()).toContain(reportOf(index));
        }
      },
    ),
    { seed: 11, numRuns: 30 },
  );
});

it("sends the caller's own items after a cut, with their fields in its order", async () => {
  const { send } = agent({ tokenBudget: 2_000 });
  const list = [TASK, ...rounds(0, 30)];
  const sent = await send(list);
  expect(sent.length).toBeLessThan(list.length);
  expect(JSON.stringify(sent.slice(-4))).toBe(JSON.stringify(list.slice(-4)));
});

it("fits a list with a deeply nested argument, which goes as it came", async () => {
  const { send } = agent({ tokenBudget: 4_000 });
  const deep = callOf(40, `${'{"a":'.repeat(500)}1${"}".repeat(500)}`);
  const sent = await send([TASK, ...rounds(0, 40), deep, roundOf(40)[1]]);
  expect(sent.length).toBeLessThan(60);
  expect(sent.at(-2)).toEqual(deep);
});

it("fits in memory while the store fails, keeps its cut, and catches up afterwards", async () => {
  const real = memoryStore();
  let isDown = false;
  function open(key) {
    const log = real.open(key);
    return {
      ...log,
      acquire: (options) => (isDown ? Promise.reject(new Error("No space left")) : log.acquire(options)),
    };
  }
  const { send, reports, warnings } = agent({ tokenBudget: 3_000, store: { ...real, open } });
  await send([TASK, ...rounds(0, 3)], callOf(3));
  isDown = true;
  const first = await send([TASK, ...rounds(0, 40)], callOf(40));
  const second = await send([TASK, ...rounds(0, 41)], callOf(41));
  expect(first.length).toBeLessThan(40);
  expect(second.slice(0, first.length)).toEqual(first);
  expect(warnings.join()).toContain("No space left");
  isDown = false;
  await send([TASK, ...rounds(0, 42)]);
  expect(await reports()).toEqual(range(0, 42).map(reportOf));
});

it("keeps a stand-in apart from another scope's, and deletes it with its scope", async () => {
  const { host } = agent();
  const standIn = (scope) => host.standby("chat", new Error("Down"), { scope });
  await standIn("ann").append(TASK);
  expect([await standIn("ann").history(), await standIn("bob").history()]).toMatchObject([[TASK], []]);
  await host.deleteScope("ann");
  expect(await standIn("ann").history()).toEqual([]);
});

it("lets idle sessions leave memory by their size", async () => {
  const store = memoryStore();
  const closed = [];
  const open = (key) => ({ ...store.open(key), close: async () => void closed.push(key) });
  const host = createContextHost({ store: { ...store, open }, maxOpenBytes: 25_000 });
  onTestFinished(() => host.dispose());
  for (const id of ["a", "b", "c", "d"])
    await (await host.session(id)).append({ role: "user", content: "x".repeat(10_000) });
  expect(closed).toEqual(["a", "b"]);
});
