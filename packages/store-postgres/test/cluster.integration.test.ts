import { setTimeout as sleep } from "node:timers/promises";
import { createContextHost } from "@ctxengine/core";
import { postgresStore } from "@ctxengine/store-postgres";
import { newSchema, ownServer } from "@ctxengine/test/postgres";
import pLimit from "p-limit";
import { expect, it, onTestFinished } from "vitest";
import { startRelay } from "./relay.js";
import { startWorker } from "./workers.js";

const server = await ownServer();

function inspect(options) {
  const store = postgresStore(options);
  const host = createContextHost({ store });
  onTestFinished(() => host.dispose());
  return async (sessionId) => {
    const log = store.open(sessionId);
    return {
      history: await (await host.session(sessionId)).history(),
      entries: await log.read(),
      tally: (await log.state.list()).find(({ key }) => key.endsWith("tally"))?.value,
    };
  };
}

const idsOf = (items) => items.map(({ id }) => id);

function committedIds(entries) {
  const turns = entries.filter(({ status }) => status === "committed");
  const within = turns.flatMap(({ firstSeq, seq }) => entries.slice(firstSeq - 1, seq));
  return idsOf(within.filter(({ type }) => type === "message"));
}

it("four processes serve 1,000 sessions while they are killed and the server restarts", async ({
  annotate,
}) => {
  const [SESSIONS, TURNS, FAULTS] = [1_000, 4, 14];
  const options = { connectionString: server.url, schema: newSchema(), leaseTtlMs: 2_000 };
  const workers = Array.from({ length: 4 }, () => startWorker(options));
  const sessionIds = Array.from({ length: SESSIONS }, (_, index) => `chat-${index}`);
  const retries = {};
  let served = 0;

  async function converse(sessionId, index) {
    // Each turn, and each new attempt, goes to the next worker.
    for (let turn = 0, attempt = index; turn < TURNS; attempt++) {
      // A long opening forces a compaction, after which the short turns are still in the prompt.
      const job = { sessionId, turn, long: turn === 0 };
      const { promptIds, error } = await (await workers[attempt % 4]).serve(job);
      if (error) {
        expect(["KILLED", "LEASE_LOST"], error.message).toContain(error.code);
        retries[error.code] = (retries[error.code] ?? 0) + 1;
        continue;
      }
      if (turn > 0) expect(promptIds).toContain(`reply${turn - 1}`);
      turn++;
      served++;
    }
  }

  async function causeFaults() {
    for (let fault = 1; fault <= FAULTS; fault++) {
      const due = () => served >= (fault * SESSIONS * TURNS) / (FAULTS + 1);
      while (!due()) await sleep(5);
      if (fault % 5 === 0) {
        await server.control(fault === 5 ? "restart" : "crash");
      } else {
        const victim = await workers[fault % 4];
        workers[fault % 4] = victim.kill().then(() => startWorker(options));
      }
    }
  }

  await Promise.all([pLimit(100).map(sessionIds, converse), causeFaults()]);

  const read = inspect(options);
  let compactions = 0;
  await pLimit(8).map(sessionIds, async (sessionId) => {
    const { history, entries, tally } = await read(sessionId);
    const expected = Array.from({ length: TURNS }, (_, turn) => [
      { id: `ask${turn}`, content: expect.stringContaining(`Question ${turn} of ${sessionId}.`) },
      { id: `reply${turn}`, content: `Answer ${turn} of ${sessionId}.` },
    ]);
    expect(history).toMatchObject(expected.flat());
    expect(entries.map(({ parentId }) => parentId)).toEqual([null, ...idsOf(entries).slice(0, -1)]);
    expect(tally, `what the engine got of ${sessionId}`).toEqual(committedIds(entries));
    compactions += entries.filter(({ type }) => type === "compaction").length;
  });
  expect(retries.KILLED).toBeGreaterThan(0);
  expect(compactions).toBeGreaterThanOrEqual(SESSIONS);
  await annotate(`${served} turns, ${compactions} compactions, sent again: ${JSON.stringify(retries)}`);
});

it("a host that stalls past its lease cannot write, and serves again afterwards", async () => {
  const options = { connectionString: server.url, schema: newSchema(), leaseTtlMs: 500 };
  const [stalled, other] = await Promise.all([startWorker(options), startWorker(options)]);
  const late = stalled.serve({ sessionId: "s", turn: 0, pause: true });
  await stalled.paused();
  stalled.signal("SIGSTOP");
  expect(await other.serve({ sessionId: "s", turn: 1 })).toEqual({ promptIds: ["ask0", "ask1"] });
  const read = inspect(options);
  const before = await read("s");

  stalled.signal("SIGCONT");
  expect(await late).toMatchObject({ error: { code: "LEASE_LOST" } });
  expect(await read("s")).toEqual(before);
  expect((await stalled.serve({ sessionId: "s", turn: 2 })).promptIds).toContain("reply1");
});

it("a host reads only what is new to it", async () => {
  const relay = await startRelay(server.url);
  onTestFinished(() => relay.close());
  const schema = newSchema();
  const [watched, other] = await Promise.all(
    [relay.url, server.url].map((connectionString) => {
      const host = createContextHost({ store: postgresStore({ connectionString, schema }) });
      onTestFinished(() => host.dispose());
      return host.session("s");
    }),
  );
  const turn = (session, name) =>
    session.turn({ role: "user", content: `<${name}>` }, async () => {
      await session.assemble();
      await session.append({ role: "assistant", content: "Yes." });
    });
  for (let index = 0; index < 30; index++) await turn(other, `old ${index}`);
  await turn(watched, "own");
  await turn(other, "new");
  relay.takeReplies();
  await turn(watched, "next");
  expect(new Set(relay.takeReplies().match(/<(old \d+|own|new)>/g))).toEqual(new Set(["<new>"]));
});
