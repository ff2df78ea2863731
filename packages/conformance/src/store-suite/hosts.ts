import { setTimeout as sleep } from "node:timers/promises";
import { createContextHost, type ContextStore, type HostOptions, type Session } from "@ctxengine/core";
import { expect } from "vitest";
import type { StoreTest } from "./support.js";

/** Opens the same session in a host on each store. */
async function withSessions(
  stores: ContextStore[],
  options: HostOptions,
  work: (sessions: Session[]) => Promise<void>,
): Promise<void> {
  const hosts = stores.map((store) => createContextHost({ ...options, store }));
  try {
    await work(await Promise.all(hosts.map((host) => host.session("s"))));
  } finally {
    for (const host of hosts) await host.dispose();
  }
}

async function idsIn(session: Session): Promise<string[]> {
  return (await session.history()).map(({ id }) => id);
}

function roundOf(name: string): string[] {
  return ["ask", "call", "result", "reply"].map((step) => `${name}_${step}`);
}

/** What follows the request, with a pause before each step in which another host could come between. */
async function answer(session: Session, name: string): Promise<void> {
  const [, call, result, reply] = roundOf(name);
  for (const message of [
    { id: call, role: "assistant", content: [{ type: "toolCall", id: name, name: "look", arguments: {} }] },
    { id: result, role: "toolResult", toolCallId: name, content: "found" },
    { id: reply, role: "assistant", content: "Here it is." },
  ] as const) {
    await sleep(5);
    await session.append(message as Parameters<Session["append"]>[0]);
  }
}

export function hostCases(test: StoreTest): void {
  test("two hosts that race cannot interleave a turn", (...stores) =>
    withSessions(stores, {}, async (sessions) => {
      const turns = 6;
      await Promise.all(
        sessions.map(async (session, host) => {
          for (let turn = 0; turn < turns; turn++) {
            const name = `h${host}t${turn}`;
            const request = { id: `${name}_ask`, role: "user", content: "Look it up." } as const;
            if (turn % 2 === 0) {
              await session.turn(request, () => answer(session, name));
            } else {
              await session.append(request);
              await answer(session, name);
              await session.endTurn();
            }
          }
        }),
      );
      const ids = await idsIn(sessions[0]!);
      const names = ids.filter((id) => id.endsWith("_ask")).map((id) => id.replace("_ask", ""));
      expect(names).toHaveLength(2 * turns);
      expect(ids).toEqual(names.flatMap(roundOf));
    }));

  for (const action of ["assemble", "compact"] as const) {
    test(`two hosts that ${action} at once compact once`, (...stores) => {
      const complete = async (): Promise<{ text: string }> => sleep(50, { text: "They talked." });
      return withSessions(stores, { tokenBudget: 2_000, llm: { complete } }, async (sessions) => {
        for (let turn = 0; turn < 20; turn++) {
          await sessions[0]!.append([
            { role: "user", content: `Question ${turn}. ${"Be thorough. ".repeat(40)}` },
            { role: "assistant", content: `Answer ${turn}.` },
          ]);
        }
        await sessions[0]!.endTurn();
        await Promise.all(sessions.map((session) => session[action]()));
        const entries = await stores[0].open("s").read();
        expect(entries.filter(({ type }) => type === "compaction")).toHaveLength(1);
        const [first, second] = await Promise.all(sessions.map((session) => session.assemble()));
        expect(second!.messages).toEqual(first!.messages);
      });
    });
  }

  test("a message that two hosts append under one id is stored once", (...stores) =>
    withSessions(stores, {}, async (sessions) => {
      const request = { id: "webhook-1", role: "user", content: "Hello" } as const;
      await Promise.all(sessions.map((session) => session.turn(request, () => {})));
      expect(await idsIn(sessions[1]!)).toEqual(["webhook-1"]);
    }));

  test("a host starts afresh on a session that was deleted under it", (store, other) =>
    withSessions([store], {}, async ([session]) => {
      await session!.turn({ id: "old", role: "user", content: "Forget this." }, () => {});
      await other.delete("s");
      await session!.append({ id: "new", role: "user", content: "Hello" });
      expect((await session!.assemble()).messages.map(({ id }) => id)).toEqual(["new"]);
      expect(await idsIn(session!)).toEqual(["new"]);
    }));
}
