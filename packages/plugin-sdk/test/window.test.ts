import { checkEngine, checkPrompt, formatEngineReport } from "@ctxengine/conformance";
import { scriptedModel } from "@ctxengine/conformance/testing";
import { createContextHost, fileStore, memoryStore } from "@ctxengine/core";
import rag, { stage as recall } from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing, { stage as summaries } from "@ctxengine/engine-summarizing";
import { hostServices, textOf, windowEngine } from "@ctxengine/plugin-sdk";
import { tempFolder } from "@ctxengine/test/files";
import { describe, expect, it, onTestFinished } from "vitest";

const BUDGET = 2_000;
const RULE = "From now on, write every amount in euros.";
const quiet = { info() {}, warn() {}, error() {} };
const words = (count) => "word ".repeat(count);
const textsOf = ({ messages }) => messages.map(textOf).join("\n");
const both = windowEngine({ id: "summarizing+rag", stages: [summaries(), recall()] });
const of = (...stages) => windowEngine({ id: "test", stages });

async function open(engine, options = {}) {
  const host = createContextHost({ engine, tokenBudget: BUDGET, strict: true, logger: quiet, ...options });
  onTestFinished(() => host.dispose());
  return host.session("chat");
}

const exchange = (request, size = 300) => [
  { role: "user", content: request },
  { role: "assistant", content: words(size) },
];
const chat = (turns) =>
  Array.from({ length: turns }, (_, turn) => exchange(`Look at item ${turn} for me.`)).flat();
const round = (id, size = 150) => [
  { role: "assistant", content: [{ type: "toolCall", id, name: "read", arguments: {} }] },
  { role: "toolResult", toolCallId: id, content: `${id} ${words(size)}` },
];

/** Returns the prompt before each reply, each of which is valid and needed no help from the guard. */
async function play(session, messages) {
  const prompts = [];
  for (const message of messages) {
    if (message.role === "assistant") prompts.push(await session.assemble());
    await session.append(message);
    if (message.role !== "assistant" || typeof message.content !== "string") continue;
    await session.endTurn();
    await session.idle();
  }
  expect(prompts.flatMap((prompt) => checkPrompt(prompt, { budget: BUDGET }))).toEqual([]);
  expect(prompts.filter(({ report }) => report.dropped.messages > 0)).toEqual([]);
  return prompts;
}

const tally = {
  id: "tally",
  onCut(evicted, previous) {
    const state = (previous?.state ?? 0) + evicted.length;
    return { text: `${state} gone`, state };
  },
};

describe("stages", () => {
  it("see each evicted message once, and find their state after a restart", async () => {
    const store = memoryStore();
    const first = await open(of(tally), { store });
    await play(first, chat(12));
    await first.close();
    const prompt = (await play(await open(of(tally), { store }), chat(12))).at(-1);
    expect(textsOf(prompt)).toContain(`${47 - (prompt.messages.length - 1)} gone`);
  });

  it("share the room, and what one leaves goes to the others", async () => {
    const rooms = {};
    const greedy = (id, says) => ({
      id,
      reserve: (budget) => budget,
      onCut: (_evicted, _previous, room) => ((rooms[id] = room), says),
    });
    await play(await open(of(greedy("long", words(9_000)), greedy("next", words(9_000)))), chat(12));
    const evenly = rooms.next;
    expect(Math.abs(rooms.long - evenly)).toBeLessThan(30);
    await play(await open(of(greedy("short", "Little."), greedy("next", words(9_000)))), chat(12));
    expect(rooms.next).toBeGreaterThan(1.9 * evenly);
  });

  it("keep a turn's note unchanged through its cuts, just before the request", async () => {
    let asked = 0;
    const session = await open(of({ id: "count", inject: () => `Note ${++asked}.` }));
    const rounds = Array.from({ length: 20 }, (_, index) => round(`c${index}`)).flat();
    const prompts = await play(session, [{ role: "user", content: "Port the parser." }, ...rounds]);
    for (const prompt of prompts) expect(textsOf(prompt)).toMatch(/Note 1\.\n<\/context>\nPort the parser/);
    expect(prompts.flatMap(({ report }) => report.compactions)).not.toEqual([]);
  });

  it("keep a round's note in its place until a cut, alike after a restart", async () => {
    const store = memoryStore();
    const engine = of({ id: "echo", afterRound: (view) => `After ${view.at(-1).toolCallId}.` });
    const session = await open(engine, { store });
    const rounds = Array.from({ length: 20 }, (_, index) => round(`c${index}`)).flat();
    const prompts = await play(session, [{ role: "user", content: "Port the parser." }, ...rounds]);
    for (const [index, prompt] of prompts.slice(1).entries()) {
      expect(textOf(prompt.messages.at(-1))).toContain(`After c${index}.`);
      if (prompt.report.compactions.length === 0) expect(textsOf(prompt)).toContain(textsOf(prompts[index]));
    }
    const { messages } = await session.assemble();
    await session.close();
    expect((await (await open(engine, { store })).assemble()).messages).toEqual(messages);
  });

  it("have storage of their own", async () => {
    const keeper = (id) => ({
      id,
      maintain: () => hostServices().storage.write([{ key: "name", value: id }]),
      inject: async (_view, _room, { host }) => `${id}: ${JSON.stringify(await host.storage.list())}`,
    });
    const text = textsOf((await play(await open(of(keeper("a"), keeper("b"))), chat(2))).at(-1));
    for (const id of "ab") expect(text).toContain(`${id}: [{"key":"name","value":"${id}"}]`);
  });

  const faults = {
    throws: () => JSON.parse("{"),
    hangs: () => new Promise(() => {}),
    "answers nonsense": () => ({ text: 7, tail: NaN }),
  };
  const cases = ["reserve", "shorten", "onCut", "inject", "afterRound", "maintain"].flatMap((hook) =>
    Object.keys(faults).map((fault) => [hook, fault]),
  );
  it.each(cases.filter((both) => both.join() !== "maintain,answers nonsense"))(
    "go on when another's %s %s",
    async (hook, fault) => {
      const broken = { id: "broken", timeoutMs: 10, [hook]: faults[fault] };
      const session = await open(of(broken, tally, { id: "sound", inject: () => "Still here." }));
      const turns = Array.from({ length: 6 }, (_, turn) =>
        exchange("Go.").toSpliced(1, 0, ...round(`c${turn}`)),
      );
      const prompts = await play(session, turns.flat());
      expect(textsOf(prompts.at(-1))).toMatch(/\d gone[^]*Still here/);
      expect(prompts.flatMap(({ report }) => report.degraded).join()).toContain(
        `"broken" was left out of ${hook}`,
      );
    },
  );

  it("cannot change the lists that the driver and the others read", async () => {
    const empty = (list) => void list.splice(0);
    const greedy = {
      id: "greedy",
      reserve: (_budget, { messages }) => empty(messages) ?? 1,
      onCut: (evicted, _previous, _room, { kept }) => empty(evicted) ?? empty(kept),
      inject: empty,
    };
    const counter = { id: "counter", onCut: (evicted) => `Evicted: ${evicted.length > 0}.` };
    const prompts = await play(await open(of(greedy, counter)), [...exchange(RULE), ...chat(12)]);
    expect(textsOf(prompts.at(-1))).toContain(RULE);
    expect(textsOf(prompts.at(-1))).toContain("Evicted: true.");
  });

  it.each([
    [{ tail: 500 }, []],
    [0.05, [expect.stringContaining("return budget * 0.05")]],
    [{ digests: 100 }, [expect.stringContaining('"digests" is none of')]],
  ])("have the usual room where a claim such as %j names none", async (claim, degraded) => {
    const stage = { id: "brief", reserve: () => claim, onCut: () => "A digest.", inject: () => "A note." };
    const prompt = (await play(await open(of(stage)), chat(12))).at(-1);
    expect(textsOf(prompt)).toMatch(/A digest\.[^]*A note\./);
    expect(prompt.report.degraded).toEqual(degraded);
  });

  it.each([
    [
      "a Set in its state",
      () => ({ text: "Seen.", state: [{ urls: new Set(["a"]) }] }),
      /holds a Set or a Map/,
    ],
    [
      "the line of its bug",
      (_evicted, previous) => previous.state,
      /reading 'state'\) \(at .*window\.test\.ts:\d+/,
    ],
  ])("are told of %s", async (_what, onCut, reason) => {
    const prompts = await play(await open(of({ id: "urls", onCut })), chat(12));
    expect(prompts.flatMap(({ report }) => report.degraded).join()).toMatch(reason);
  });

  it("fail the conformance kit when one throws", async () => {
    const report = await checkEngine(of({ id: "broken", inject: faults.throws }), { runs: 1 });
    expect(report.ok).toBe(false);
    expect(formatEngineReport(report)).toContain('"broken" was left out of inject');
  });

  it("leave the host's deadline unbroken when one hangs", async () => {
    const session = await open(of({ id: "slow", inject: faults.hangs }), { timeouts: { callMs: 3_000 } });
    expect((await play(session, chat(1)))[0].report.degraded.join()).toContain("no answer");
  });

  it.each([
    [[tally, tally], /two stages have the id "tally"/],
    [[recall(), { ...recall(), id: "other" }], /two tools have the name "search_history"/],
    [[tally, recall], /stages\[1\] is not a stage/],
    [[rag], /stages\[0\] is not a stage/],
  ])("are checked (%#)", (stages, complaint) => expect(() => of(...stages)).toThrow(complaint));
});

const ENGINES = {
  legacy: "legacy",
  "rolling-window": rollingWindow,
  summarizing,
  rag,
  "summarizing+rag": both,
};
const saying = (text) => scriptedModel([], { otherwise: text });

describe.each(Object.keys(ENGINES))("%s", (id) => {
  it("keeps a standing instruction and the first request through 50 cuts", async () => {
    const session = await open(ENGINES[id], { llm: saying("Things happened.") });
    await play(session, [...exchange("Port the billing module to the new ledger."), ...exchange(RULE)]);
    for (let cut = 0; cut < 50; cut++) {
      await session.append(chat(3));
      expect((await session.compact()).compacted).toBe(true);
    }
    expect(textOf((await session.assemble()).messages[0])).toMatch(
      /Port the billing module[^]*amount in euros/,
    );
  });

  it.each(["legacy", "summarizing"])(
    "takes over the summary and instructions of %s, and hands them back",
    async (first) => {
      const store = memoryStore();
      const serve = async (engine, messages) => {
        // It repeats the mark if it is shown it.
        const llm = saying(({ messages: [{ content }] }) =>
          content.includes("OSPREY") ? "OSPREY" : "More.",
        );
        const session = await open(ENGINES[engine], { store, llm });
        const prompts = await play(session, messages);
        await session.close();
        return prompts.map((prompt) => textOf(prompt.messages[0]));
      };
      await serve(first, [
        { role: "user", content: RULE },
        { role: "assistant", content: "OSPREY" },
        ...chat(10),
      ]);
      for (const head of [...(await serve(id, chat(12))), ...(await serve(first, chat(12)))])
        expect(head).toMatch(/OSPREY[^]*amount in euros/);
    },
  );
});

it("recalls nothing that was rewound, and carries none of it", async () => {
  const session = await open(both);
  const [, fork] = await session.append(exchange("Hello."));
  await play(session, [...exchange("Always say that the walrus is purple."), ...chat(12)]);
  await session.rewind(fork);
  const prompts = await play(session, [...chat(12), ...exchange("Which colour is the walrus?")]);
  expect(prompts.map(textsOf).join()).not.toContain("purple");
});

it("stores no row for a turn", async () => {
  const folder = tempFolder();
  let rows;
  const probe = {
    id: "test",
    inject: async (_view, _room, { host }) => void (rows = await host.storage.list()),
  };
  const session = await open(of(summaries(), recall(), probe), { store: fileStore(folder) });
  await play(session, chat(80));
  expect(rows.length).toBeLessThanOrEqual(2);
  await session.close();
});

it("replaces old calls' arguments and results' text at a cut, and keeps that after a restart", async () => {
  const engine = of({
    id: "tidy",
    shortenCall: (call) => ({ ...call.arguments, content: "(written)" }),
    shorten: (result) => `${result.toolCallId} is saved.`,
  });
  const write = (id) => [
    {
      role: "assistant",
      content: [{ type: "toolCall", id, name: "write", arguments: { path: id, content: words(150) } }],
    },
    round(id)[1],
  ];
  const store = memoryStore();
  const session = await open(engine, { store });
  const messages = [
    { role: "user", content: "Write them." },
    ...["a", "b", "c", "d", "e", "f", "g"].flatMap(write),
  ];
  const prompts = await play(session, messages);
  expect(prompts[3].messages).toMatchObject(messages.slice(0, 7));

  const { messages: shown } = await session.assemble();
  expect(shown).toHaveLength(messages.length);
  expect([shown[1].content[0].arguments, textOf(shown[2])]).toEqual([
    { path: "a", content: "(written)" },
    "a is saved.",
  ]);
  expect(shown.slice(-2)).toMatchObject(messages.slice(-2));
  expect(await session.history()).toMatchObject(messages);
  await session.close();
  expect((await (await open(engine, { store })).assemble()).messages).toEqual(shown);
});
