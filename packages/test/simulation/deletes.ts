import assert from "node:assert";
import { withContext } from "@ctxengine/adapters/ai-sdk";
import { ContextError, createContextHost, memoryStore, scopeOfSession } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { ADAPTERS } from "../drivers/direct.js";
import { inVirtualTime, sleep } from "../virtual-time.js";
import { Dice } from "../dice.js";

const SILENT = { info() {}, warn() {}, error() {} };
const FILLER = "The valve on the north line was checked and found in order. ".repeat(8);
const ENGINES = [
  { engine: "legacy" },
  { engine: summarizing },
  { engine: workingSet },
  { engine: rag, config: { plugins: { slots: { memory: "rag" } } } },
];
const OWNER = { scope: "ann" };

/** Replies and tool results as a host of one's own appends them. `open` gives the handle for each step. */
async function ownLoop(open, { mark, steps, model }) {
  for (let step = 0; step < steps; step++) {
    await (await open()).call(({ messages }) => model(JSON.stringify(messages)));
    const id = `${mark}${step}`;
    await (
      await open()
    ).append([
      { role: "assistant", content: [{ type: "toolCall", id, name: "read", arguments: {} }] },
      { role: "toolResult", toolCallId: id, content: `${mark} ${FILLER}` },
    ]);
  }
  await (await open()).append({ role: "assistant", content: mark });
}

/** The ways in which an app plays one run. Every message of the run holds its mark. */
const RUNS = {
  async turn(host, run) {
    const session = await host.session(run.id, OWNER);
    await session.turn({ role: "user", content: run.mark }, () => ownLoop(async () => session, run));
  },
  async appends(host, run) {
    const session = await host.session(run.id, OWNER);
    await session.append({ role: "user", content: run.mark });
    await ownLoop(async () => session, run);
    await session.endTurn();
  },
  /** The adapter opens the session anew at each step, and is handed the whole list. */
  async toolLoop(host, { id, mark, steps, model }) {
    const prompt = [{ role: "user", content: [{ type: "text", text: mark }] }];
    for (let step = 0; step <= steps; step++) {
      const call = { type: "tool-call", toolCallId: `${mark}${step}`, toolName: "read" };
      const doGenerate = async (sent) => {
        await model(JSON.stringify(sent.prompt));
        return {
          content: [step < steps ? { ...call, input: "{}" } : { type: "text", text: mark }],
          finishReason: {},
        };
      };
      await withContext(
        { specificationVersion: "v4", provider: "none", modelId: "simulated", doGenerate },
        host,
      ).doGenerate({
        prompt: [...prompt],
        providerOptions: { ctxengine: { sessionId: id, ...OWNER } },
      });
      const output = { type: "text", value: `${mark} ${FILLER}` };
      prompt.push(
        { role: "assistant", content: [{ ...call, input: {} }] },
        { role: "tool", content: [{ ...call, type: "tool-result", output }] },
      );
      await sleep(20);
    }
  },
  /** The provider is overloaded at first, and the app sends the same list again. */
  async retries(host, { id, mark, steps, model, send }) {
    const list = ["user", "assistant", "user"].map((role) => ({ role, content: mark }));
    for (let attempt = 0; ; attempt++) {
      const answer = async (prompt) => {
        await model(prompt);
        if (attempt < steps) throw new Error("Overloaded");
        return mark;
      };
      try {
        return await send(await host.session(id, OWNER), "Help.", list, answer);
      } catch (error) {
        if (attempt === steps) throw error;
        await sleep(20);
      }
    }
  },
};

async function everythingIn(store, ids) {
  const logs = ids.map((id) => store.open(id));
  const rows = [
    ...logs.flatMap((log) => [log.read(), log.state.list()]),
    store.scopeState(OWNER.scope).list(),
  ];
  return (await Promise.all(rows)).flat();
}

async function play(dice) {
  const store = memoryStore();
  const llm = {
    complete: ({ messages }) => sleep(30).then(() => ({ text: JSON.stringify(messages).slice(-200) })),
  };
  const options = { ...dice.pick(ENGINES), store, llm, tokenBudget: 400, strict: true, logger: SILENT };
  const hosts = [createContextHost(options), createContextHost(options)];
  const ids = dice.pick([["a"], ["a", "b"]]);
  let prompts = 0;

  function start(id, mark, forbidden = /^$/) {
    let reached;
    const hasReachedModel = new Promise((resolve) => (reached = resolve));
    async function model(prompt) {
      prompts++;
      assert.doesNotMatch(prompt, forbidden, "A new run's prompt holds deleted text.");
      reached();
      await sleep(dice.between(1, 40));
    }
    const run = { id, mark, model, steps: dice.between(1, 4), send: dice.pick(Object.values(ADAPTERS)) };
    const done = dice.pick(Object.values(RUNS))(dice.pick(hosts), run);
    return { done, hasReachedModel };
  }

  const old = ids.map((id) => start(id, `old_${id}`));
  const ended = old.map(({ done }) =>
    done.catch((error) => assert(ContextError.is(error, "SESSION_DELETED"), error)),
  );
  await Promise.all(old.map(({ hasReachedModel }) => hasReachedModel));
  await sleep(dice.between(0, 120));
  const deleter = dice.pick(hosts);
  await (dice.chance(0.5)
    ? deleter.deleteScope(OWNER.scope)
    : Promise.all(ids.map((id) => deleter.deleteSession(id))));

  const goesOn = dice.chance(0.5);
  if (goesOn) {
    if (dice.chance(0.5)) await Promise.all(ended);
    await start("a", "new_a", /old_/).done;
  }
  await Promise.all(ended);
  await Promise.all(hosts.map((host) => host.dispose()));

  const rows = await everythingIn(store, ids);
  assert.doesNotMatch(JSON.stringify(rows), /old_/, "A run stored something after the delete.");
  if (!goesOn) assert.deepEqual(rows, [], "A row outlived the delete.");
  else
    assert.deepEqual([await scopeOfSession(store, "a"), /new_a/.test(JSON.stringify(rows))], ["ann", true]);
  return prompts;
}

/**
 * One schedule in which a user's data is deleted, by either of two hosts, while runs are calling tools or retrying.
 * A new run may follow at once. Returns the number of prompts, and throws for a broken promise.
 */
export function runDeletes(seed) {
  return inVirtualTime(() => play(new Dice(seed)));
}
