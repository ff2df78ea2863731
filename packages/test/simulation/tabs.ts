import assert from "node:assert";
import { setImmediate } from "node:timers/promises";
import { createContextHost, memoryStore } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";
import { textOf } from "@ctxengine/plugin-sdk";
import { ADAPTERS } from "../drivers/direct.js";
import { Dice } from "../dice.js";

const ENGINES = ["legacy", rollingWindow, summarizing, rag, workingSet];
const FILLER = "The valve on the north line was checked and found in order. ";
const SILENT = { info() {}, warn() {}, error() {} };
/** Every message has one of these, by which any trace of it is found in a prompt. */
const marksIn = (text) => text.match(/\bmark_\d+_end\b/g) ?? [];

/**
 * One schedule of a chat app: two users, each with two tabs on one chat, served by two hosts through one
 * adapter. Tabs send, edit, regenerate, reload, send twice and ask for titles, and the provider refuses
 * some requests with a false overflow. Returns the number of prompts, and throws for a broken promise.
 */
export async function runTabs(seed) {
  const dice = new Dice(seed);
  const send = dice.pick(Object.values(ADAPTERS));
  const options = {
    engine: dice.pick(ENGINES),
    store: memoryStore(),
    tokenBudget: dice.pick([300, 700]),
    strict: true,
    logger: SILENT,
  };
  const hosts = [createContextHost(options), createContextHost(options)];
  const users = ["ann", "bob"].map((scope) => ({ scope, tabs: [[], []], saved: [], said: new Set() }));
  let [marks, prompts] = [0, 0];
  const fresh = () => `Note mark_${marks++}_end. ${FILLER.repeat(dice.pick([0, 2, 8]))}`.trim();
  const open = ({ scope }) => dice.pick(hosts).session(`chat of ${scope}`, { scope });

  async function ask(user, system, list) {
    const listed = new Set(list.flatMap(({ content }) => marksIn(content)));
    const [request] = marksIn(list.at(-1).content);
    const refusals = dice.pick([0, 0, 0, 0, 0, 1, Infinity]);
    const breaches = [];
    let [attempts, reply] = [0, undefined];
    async function model(prompt) {
      prompts++;
      const sent = marksIn(prompt);
      breaches.push(
        ...sent.filter((mark) => !listed.has(mark)).map((mark) => `${mark} is not in the caller's list`),
      );
      // After refusals the request may be clipped to nothing.
      const times = sent.filter((mark) => mark === request).length;
      if (times > 1 || (times === 0 && attempts === 0)) breaches.push(`${request} is there ${times} times`);
      for (let waits = dice.pick([0, 1, 5]); waits > 0; waits--) await setImmediate();
      if (attempts++ < refusals) throw Object.assign(new Error("prompt is too long"), { status: 400 });
      return (reply = fresh());
    }
    // A new signature for each request, as an app that links to private files makes.
    const signed = list.map(({ role, content }) => ({
      role,
      content:
        role === "user"
          ? `${content} https://files.example/a?X-Amz-Signature=${dice.pick([1, 2, 3])}`
          : content,
    }));
    const answer = await send(await open(user), system, signed, model).catch((error) => {
      if (refusals === 0 || error.code !== "CONTEXT_OVERFLOW") throw error;
    });
    assert.equal(breaches[0], undefined, `${breaches[0]}, with ${options.engine.id ?? "legacy"}`);
    assert.equal(answer, reply);
    for (const mark of [...listed, ...marksIn(reply ?? "")]) user.said.add(mark);
    return reply;
  }

  async function act(user, tab) {
    const list = user.tabs[tab];
    const kind = dice.pick([
      "send",
      "send",
      "send",
      "send",
      "edit",
      "regenerate",
      "reload",
      "twice",
      "title",
      "recap",
    ]);
    const next = { role: "user", content: fresh() };
    if (kind === "reload") return void (user.tabs[tab] = user.saved);
    if (kind === "title") return ask(user, "Write a title.", [next]);
    if (kind === "recap") return ask(user, "Recap.", [...list, next]);
    const kept = kind === "edit" ? list.slice(0, 2 * dice.pick([0, 1, list.length / 2 - 1])) : list;
    const sent = kind === "regenerate" && list.length > 0 ? list.slice(0, -1) : [...kept, next];
    const replies = await Promise.all((kind === "twice" ? [1, 2] : [1]).map(() => ask(user, "Help.", sent)));
    if (replies[0]) user.saved = user.tabs[tab] = [...sent, { role: "assistant", content: replies[0] }];
  }

  try {
    const tabs = [
      [users[0], 0, dice.pick([2, 2, 3, 7])],
      [users[0], 1, dice.between(1, 2)],
      [users[1], 0, 1],
      [users[1], 1, dice.between(0, 1)],
    ];
    await Promise.all(
      tabs.map(async ([user, tab, steps]) => {
        for (let step = 0; step < steps; step++) await act(user, tab);
      }),
    );
    for (const user of users) {
      const stored = (await (await open(user)).history()).flatMap((message) => marksIn(textOf(message)));
      assert.deepEqual(
        [stored.length, new Set(stored)],
        [user.said.size, user.said],
        "Each message is stored once.",
      );
      await assert.rejects(hosts[0].session(`chat of ${user.scope}`, { scope: "eve" }), {
        code: "SCOPE_MISMATCH",
      });
    }
  } finally {
    await Promise.all(hosts.map((host) => host.dispose()));
  }
  return prompts;
}
