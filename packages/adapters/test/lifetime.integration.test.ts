import { once } from "node:events";
import { fileStore } from "@ctxengine/core";
import { DRIVERS, ENGINES } from "@ctxengine/test/drivers/all";
import { tempFolder } from "@ctxengine/test/files";
import { LONG } from "@ctxengine/test/long";
import { describe, expect, it } from "vitest";
import { orderRecord, setUp, textsOf } from "./fixtures.js";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const SMALL = { provider: { window: 3_000 }, model: { contextWindow: 3_000, maxOutputTokens: 500 } };
const lookup = ({ key }) => orderRecord(key, key === "huge" ? 600 : 30);
const requestsIn = (texts) => texts.filter((text) => text.startsWith("Turn"));

const cases = Object.entries(DRIVERS).flatMap(([name, driver], row) =>
  Object.keys(ENGINES)
    .filter((_, column) => LONG || column === row % 4)
    .map((id, column) => [name, id, driver, (row + column) % 3 > 0]),
);

describe.each(cases)("%s with %s", (_name, id, driver, stream) => {
  async function start(options, more) {
    const context = await setUp({ engine: ENGINES[id], llm: driver.llm, ...options });
    return { ...context, agent: await driver.agent({ ...context, stream, lookup, ...more }) };
  }

  async function lookUp(agent, ...keys) {
    for (const key of keys)
      expect(await agent.say(`Turn 0: look up ${key}`)).toContain(`Found: Order ${key}`);
  }

  it("goes on after a restart on the file store, and stores nothing twice", async () => {
    const folder = tempFolder();
    const first = await start({ ...SMALL, store: fileStore(folder) });
    await lookUp(first.agent, "a", "b", "huge", "c", "d");
    await first.host.dispose();

    const second = await start(
      { ...SMALL, store: fileStore(folder) },
      { saved: first.agent.save(), provider: first.provider },
    );
    await lookUp(second.agent, "e");
    expect(await second.session.history()).toHaveLength(6 * 4);
    expect([...first.provider.refusals, ...second.provider.refusals]).toEqual([]);
  });

  it("branches at a regenerated reply, and at an edit from before a compaction", async () => {
    const { agent, session, provider } = await start(SMALL);
    await lookUp(agent, "kept", "gone1", "gone2", "gone3");
    await session.compact();
    await agent.undo();
    await lookUp(agent, "gone3");
    for (let turns = 3; turns > 0; turns--) await agent.undo();
    await lookUp(agent, "edited");

    expect(requestsIn(await textsOf(session, "current"))).toEqual([
      "Turn 0: look up kept",
      "Turn 0: look up edited",
    ]);
    expect((await textsOf(session)).filter((text) => text.startsWith("Order"))).toHaveLength(6);
    const sent = JSON.stringify(provider.requests.at(-1));
    expect(sent).toContain("item 29 of kept");
    expect(sent).not.toMatch(/gone\d|SUMMARY/);
    expect(provider.refusals).toEqual([]);
  });

  it("keeps two conversations at once apart", async () => {
    const { agent, host, session, provider } = await start(SMALL);
    const other = await host.session("other");
    const second = await driver.agent({ provider, session: other, stream, lookup });
    await Promise.all([lookUp(agent, "tea1", "tea2", "tea3"), lookUp(second, "rum1", "rum2", "rum3")]);
    expect([(await session.history()).length, (await other.history()).length]).toEqual([12, 12]);
    for (const request of provider.requests)
      expect(JSON.stringify(request)).not.toMatch(/tea\d.*rum\d|rum\d.*tea\d/);
  });

  it("sends an image in later calls too, and prices it as one", async () => {
    const { agent, session, provider, events } = await start();
    await agent.say(driver.withImage("Turn 1: say seen", PIXEL));
    await lookUp(agent, "a");
    for (const request of provider.requests) expect(JSON.stringify(request)).toContain(PIXEL);
    const history = await session.history();
    expect(history).toHaveLength(6);
    expect(history[0].content[1]).toMatchObject({ type: "image", mimeType: "image/png", data: PIXEL });
    expect(events.find(({ type }) => type === "prompt").report.breakdown.messages).toBeGreaterThan(85);
  });

  it("clips a result for the model alone", async () => {
    const { agent, session, provider } = await start(SMALL);
    await lookUp(agent, "huge");
    expect(JSON.stringify(provider.requests.at(-1))).not.toContain("item 300 of huge");
    await lookUp(agent, "a");
    expect((await textsOf(session, "current"))[2]).toBe(lookup({ key: "huge" }));
    expect(await session.history()).toHaveLength(8);
    expect(provider.refusals).toEqual([]);
  });

  it("closes a stream that is aborted half way, stores none of it, and goes on", async () => {
    const { agent, session, provider } = await start({ provider: { stallsAt: "first" } }, { stream: true });
    const controller = new AbortController();
    let closed: Promise<unknown> | undefined;
    provider.onRequest = (_body, response) => {
      closed = once(response, "close");
      setTimeout(() => controller.abort(), 100);
    };
    await expect(agent.say("Turn 1: say first half", controller.signal)).rejects.toThrow();
    await closed;
    Object.assign(provider, { stallsAt: undefined, onRequest: undefined });
    await lookUp(agent, "a");
    expect((await textsOf(session)).filter((text) => text.startsWith("first"))).toEqual([]);
    expect(provider.refusals).toEqual([]);
  });
});
