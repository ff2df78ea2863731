import { fileStore } from "@ctxengine/core";
import { expect } from "vitest";
import { converse, hostOn } from "./children/conversation.mjs";

/** Opens what a crash left of `converse`'s session, checks it against what was acknowledged, and goes on with it. */
export async function expectSurvival(dir, acknowledged) {
  const damages = [];
  const onEvent = (event) => {
    if (event.type === "damage") damages.push(event.reason);
  };
  const host = hostOn(fileStore(dir), { onEvent });
  const session = await host.session("s");
  const expected = [...acknowledged];
  await converse(session, "after", (ids) => expected.push(...ids));
  const stored = (await session.history()).map(({ id }) => id);
  await host.dispose();

  const [storedIds, expectedIds] = [new Set(stored), new Set(expected)];
  expect(storedIds.size).toBe(stored.length);
  expect(stored.filter((id) => expectedIds.has(id))).toEqual(expected);
  const calls = stored.filter((id) => id.endsWith(".call"));
  expect(calls.filter((id) => !storedIds.has(id.replace("call", "result")))).toEqual([]);
  expect(damages.filter((reason) => reason !== "a write that did not finish")).toEqual([]);

  const log = fileStore(dir).open("s");
  const entries = await log.read();
  expect(entries.map(({ seq }) => seq)).toEqual(entries.map((_, index) => index + 1));
  const delivered = (await log.state.list()).find(({ key }) => key.endsWith("turns")).value;
  expect(delivered, "turns that the engine counted").toBe(
    entries.filter(({ status }) => status === "committed").length,
  );
  return {
    rotations: entries.filter(({ rotates }) => rotates).length,
    rewrites: entries.filter(({ type }) => type === "rewrite").length,
  };
}
