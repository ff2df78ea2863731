import { isDeepStrictEqual } from "node:util";
import { startStrictProvider } from "@ctxengine/conformance/providers";
import { windowEngine } from "@ctxengine/plugin-sdk";
import { LONG } from "@ctxengine/test/long";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CLIENTS, withoutMarks } from "./clients.js";
import { longChat, proxyTo, recorder, send } from "./support.js";

const BUDGET = 5_000;
const recall = {
  name: "recall",
  description: "Recalls.",
  parameters: { type: "object" },
  execute: async () => "",
};

/** It keeps the newest messages, and knows nothing of summaries, pins or settings. */
const foreign = {
  id: "foreign",
  name: "Foreign",
  register(api) {
    api.registerContextEngine("foreign", () => ({
      info: { id: "foreign", name: "Foreign", ownsCompaction: true },
      tools: [recall],
      ingest: async () => ({ ingested: true }),
      compact: async () => ({ ok: true, compacted: false }),
      async assemble({ messages }) {
        const start = Math.max(0, Math.floor(messages.length / 8) * 8 - 4);
        const first = messages.findIndex(({ role }, index) => index >= start && role !== "toolResult");
        return { messages: messages.slice(first), estimatedTokens: 0 };
      },
    }));
  },
};
const ENGINES = {
  "the default engine": {},
  "a window with no summary": {
    engine: windowEngine({ id: "bare", stages: [{ id: "tool", tools: [recall] }] }),
  },
  "a foreign engine": { engine: foreign },
};

const option = (...values) => fc.option(fc.constantFrom(...values), { freq: 2, nil: undefined });
const turn = fc.record({
  effort: option("low", "high", "max"),
  instruction: option("Be brief.", "The folder is /depot."),
  offers: option("plot", "mail"),
  rounds: fc.array(fc.constantFrom("read", "read", "read", "search"), { minLength: 2, maxLength: 7 }),
});
const conversation = fc.record({
  isCompacted: fc.boolean(),
  hourMarks: fc.nat(20),
  turns: fc.array(turn, { minLength: 4, maxLength: 5 }),
});

/** Plays a conversation as its client would. Gives each request as the client made it and as the provider got it. */
async function play(client, { isCompacted, hourMarks, turns }, options) {
  let reply;
  const provider = await startStrictProvider({ answer: () => reply });
  const { url, log, proxy } = await proxyTo(provider.origin, { ...options, budget: BUDGET });
  const [list, pairs] = [[], []];
  async function ask(output) {
    reply = output;
    const asked = client.body(list, pairs.length < hourMarks ? "1h" : "5m");
    const { text, status } = await send(url, client.path, JSON.stringify(asked), client.headers);
    expect([status, log], text).toEqual([200, []]);
    pairs.push({ asked, sent: provider.requests.at(-1).body });
    return client.itemsOf(JSON.parse(text));
  }
  try {
    if (isCompacted) {
      list.push({ role: "user", content: "Compact." });
      list.splice(0, 1, ...(await ask(client.compaction)));
    }
    for (const [index, { rounds, ...settings }] of turns.entries()) {
      list.push(...client.request(`Do part ${index} of the stock-taking.`, settings));
      for (const kind of rounds) {
        const id = `${kind}_${list.length}`;
        const lines = Array.from(
          { length: 40 },
          (_, line) => `shelf ${line} of ${id} holds ${line * 7} crates`,
        );
        const [call, result] = kind === "read" ? client.read(id, lines.join("\n")) : client.search(id);
        list.push(...(await ask(call)), result);
      }
      list.push(...(await ask(client.say(`Part ${index} is done.`))));
    }
  } finally {
    await proxy.close();
    provider.close();
  }
  return pairs;
}

/** Text that we add, and the results that an engine shortens. */
const OURS = /<\/?conversation_summary|^\[.*\]$|open_result|"recall"/s;

function expectOwnButForTheCut(client, asked, sent) {
  const { messages: _m, input: _i, tools: _t, ...fields } = asked;
  expect(sent).toMatchObject(fields);
  expect(sent.tools?.slice(0, asked.tools.length)).toEqual(asked.tools);

  const own = withoutMarks(client.unitsOf(asked));
  const units = withoutMarks(client.unitsOf(sent));
  const isOwn = (unit) => own.some((each) => isDeepStrictEqual(each, unit));
  const isShortened = (unit) => unit.tool_use_id?.startsWith("read") ?? unit.call_id?.startsWith("read");
  const summaryEnd = units.findLastIndex((unit) => JSON.stringify(unit).includes("</conversation_summary"));
  const summaryStart = units.findIndex((unit) => JSON.stringify(unit).includes("<conversation_summary"));
  const others = units.filter(
    (unit, index) => !isOwn(unit) && !isShortened(unit) && (index < summaryStart || index > summaryEnd),
  );
  for (const unit of others) expect(unit.text ?? unit.content ?? JSON.stringify(unit)).toMatch(OURS);

  const reads = (some) => some.filter(({ name }) => name === "read");
  expect(reads(units)).toEqual(reads(own).slice(reads(own).length - reads(units).length));
  expect(units).toContainEqual(own.at(-1));
  return !own.every(
    (unit) => unit.type === "thinking" || units.some((each) => isDeepStrictEqual(each, unit)),
  );
}

/** While the same results are shown and the summary stays, the request only grows: its thinking and its cache hold. */
function expectCacheKeptBetweenCuts(client, ...bodies) {
  const [before, after] = bodies.map((body) => withoutMarks(client.unitsOf(body)));
  const count = (units, unit) => units.filter((each) => isDeepStrictEqual(each, unit)).length;
  const isKept = (unit) => count(after, unit) >= count(before, unit);
  const offersOurs = (body) => /"(open_result|recall)"/.test(JSON.stringify(body));
  const isFirstCut = offersOurs(bodies[0]) !== offersOurs(bodies[1]);
  if (!isFirstCut && before.every((unit) => unit.type === "thinking" || isKept(unit)))
    expect(after.slice(0, before.length)).toEqual(before);
}

describe.each(Object.entries(CLIENTS))("a fitted request on %s", (_name, client) => {
  it.each(Object.entries(ENGINES))(
    "is the client's own but for the cut, with the same settings and tools, under %s",
    async (_engine, options) => {
      let cuts = 0;
      const property = fc.asyncProperty(conversation, async (script) => {
        let before;
        for (const { asked, sent } of await play(client, script, options)) {
          if (before) expectCacheKeptBetweenCuts(client, before, sent);
          before = sent;
          const isCut = expectOwnButForTheCut(client, asked, sent);
          const { tools, ...settings } = client.inEffect(sent);
          const engines = tools.filter((name) => name === "recall" || name === "open_result");
          const clients = tools.filter((name) => !engines.includes(name));
          expect({ ...settings, tools: clients }).toEqual(client.inEffect(asked));
          if (isCut) expect(engines).toHaveLength(1);
          cuts += Number(isCut);
        }
      });
      await fc.assert(property, {
        seed: 22,
        numRuns: LONG ? 60 : 3,
        endOnFailure: true,
      });
      expect(cuts).toBeGreaterThan(10);
    },
    600_000,
  );
});

it("keeps the system blocks and the listed tools of a cut request whose system text has half an emoji", async () => {
  const { origin, requests } = await recorder((_seen, response) => response.end("{}"));
  const { url } = await proxyTo(origin, { budget: 3_000 });
  const chat = [...longChat(30), { role: "user", content: "Go on." }];
  const system = (text) => [
    { type: "text", text: "x-anthropic-billing-header: 1" },
    { type: "text", text, cache_control: { type: "ephemeral" } },
  ];
  const opening = (content) => [
    {
      type: "additional_tools",
      role: "developer",
      tools: [{ type: "function", name: "own", parameters: {} }],
    },
    { role: "developer", content },
  ];
  const [half, whole] = ["Branch: \ud83d", "Branch: \ufffd"];
  await send(url, "/v1/messages", JSON.stringify({ model: "m", system: system(half), messages: chat }));
  await send(url, "/v1/responses", JSON.stringify({ model: "m", input: [...opening(half), ...chat] }));
  const [messages, responses] = requests.map(({ bytes }) => JSON.parse(bytes));
  expect(messages.system).toEqual(system(whole));
  expect(responses.input.slice(0, 2)).toEqual(opening(whole));
});
