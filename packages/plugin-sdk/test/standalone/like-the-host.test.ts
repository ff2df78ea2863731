import { createContextHost } from "@ctxengine/core";
import { expect, it } from "vitest";
import { hostServices } from "../../src/index.js";
import { notingPlugin, register, texts, toolRound, turn, user } from "./fixtures.js";

/** Asks until one message is left, and drops a turn at a time. */
function insistent(request, targets) {
  return notingPlugin({
    async assemble({ messages }) {
      if (messages.length > 1) hostServices().requestCompaction(request);
      return { messages, estimatedTokens: 0 };
    },
    async compact({ messages, compactionTarget, force }) {
      targets.push([compactionTarget, force]);
      return { ok: true, compacted: true, result: { tokensBefore: 9, firstKeptEntryId: messages[2].id } };
    },
    afterTurn: async () => {},
  }).plugin;
}

it.each([{ urgent: true }, { urgent: true, force: true }, {}])(
  "serves the request %j as the host does",
  async (request) => {
    const messages = "a b c d e".split(" ").flatMap(turn).concat(user("now"));
    const [hosted, alone] = [[], []];
    const host = createContextHost({ engine: insistent(request, hosted), tokenBudget: 9_000, strict: true });
    const session = await host.session("s");
    await session.append(messages);
    const prompt = await session.assemble();
    await host.dispose();

    const view = await register(insistent(request, alone))().assemble({
      sessionId: "s",
      messages,
      tokenBudget: 9_000,
    });
    expect(texts(view.messages)).toEqual(texts(prompt.messages));
    expect(alone).toEqual(hosted);
    expect(alone).toHaveLength(3);
  },
);

it("frees the sessions that were used least recently", async () => {
  let opened = 0;
  const assemble = async ({ messages }) => (
    hostServices().sessionCache("n", () => ++opened),
    { messages, estimatedTokens: 0 }
  );
  const engine = register(notingPlugin({ assemble }).plugin)();
  const use = (sessionId) => engine.assemble({ sessionId, messages: [user("hello", 1)] });
  for (let index = 0; index < 1_001; index++) await use(`s${index}`);
  await use("s1000");
  expect(opened).toBe(1_001);
  await use("s0");
  expect(opened).toBe(1_002);
});

it("repairs a view as the host does", async () => {
  const [orphan, unanswered] = [toolRound("gone", "Orphan.")[1], toolRound("open", "")[0]];
  const messages = [...turn("a"), user("Read it."), ...toolRound("c1", "Text.")];
  const careless = () =>
    notingPlugin({
      assemble: async (params) => ({
        messages: [params.messages[1], orphan, params.messages[1], unanswered],
        estimatedTokens: 0,
      }),
    }).plugin;
  const host = createContextHost({ engine: careless(), tokenBudget: 9_000 });
  const session = await host.session("s");
  await session.append(messages);
  const prompt = await session.assemble();
  await host.dispose();

  const view = await register(careless())().assemble({ sessionId: "s", messages, tokenBudget: 9_000 });
  expect(texts(view.messages)).toEqual(texts(prompt.messages));
  expect(view.messages.map(({ role }) => role).join(" ")).toBe(
    "user assistant assistant toolResult user assistant toolResult",
  );
  expect(view.messages.slice(-3)).toEqual(messages.slice(-3));
});
