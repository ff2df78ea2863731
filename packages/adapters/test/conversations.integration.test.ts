import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import { describe, expect, it } from "vitest";
import { anthropicMessages, openAiChat, openAiResponses } from "./drivers/clients.js";
import { agentsDriver, aiSdkDriver, langChainDriver } from "./drivers/frameworks.js";
import { orderRecord, setUp } from "./fixtures.js";

const TURNS = 200;
const WINDOW = 4_000;
const ENGINES = { legacy: "legacy", "rolling-window": rollingWindow, summarizing, rag };
const OVERFLOW = /maximum context length|exceeds the context window|prompt is too long/;

/** A framework's runs take turns among the APIs that it can speak. */
const DRIVERS = {
  "OpenAI chat": [openAiChat],
  "OpenAI Responses": [openAiResponses],
  Anthropic: [anthropicMessages],
  "AI SDK": ["messages", "responses", "chat"].map((api) => aiSdkDriver(api)),
  LangChain: [
    langChainDriver("messages"),
    langChainDriver("responses"),
    langChainDriver("chat", { checkpointer: true }),
  ],
  "OpenAI Agents": ["responses", "chat"].map((api) => agentsDriver(api)),
};

/** Every fourth turn looks up an order, some two at once, and one result is larger than the window. */
function script(turn) {
  const keys = turn % 4 > 0 ? [] : turn % 3 > 0 ? [`k${turn}`] : [`k${turn}`, `twin${turn}`];
  const request = keys.length > 0 ? `look up ${keys.join(" and ")}` : `say thanks for note ${turn}`;
  return {
    keys,
    text: `Turn ${turn}: ${request}`,
    answer: keys.length > 0 ? `Found: Order ${keys[0]}` : `thanks for note ${turn}`,
  };
}

async function converse(driver, options, turns = TURNS) {
  const looked = [];
  const lookup = ({ key }) => (looked.push(key), orderRecord(key, key === "k40" ? 600 : 30));
  const agent = await driver.agent({ ...options, lookup });
  const steps = Array.from({ length: turns }, (_, turn) => script(turn));
  for (const { text, answer } of steps) {
    const seen = await agent.say(text);
    expect(seen).toContain(answer);
    expect(seen).not.toContain("SUMMARY");
  }
  expect(looked).toEqual(steps.flatMap(({ keys }) => keys));

  const history = await options.session.history();
  const roles = steps.flatMap(({ keys }) => [
    "user",
    ...(keys.length > 0 ? ["assistant", ...keys.map(() => "toolResult")] : []),
    "assistant",
  ]);
  expect(history.map(({ role }) => role)).toEqual(roles);
  expect(await agent.length()).toBeGreaterThanOrEqual(turns * 2.5);
  if (turns > 40) expect(JSON.stringify(history)).toContain("item 599 of k40");
}

describe.each(Object.entries(DRIVERS))("%s", (_name, drivers) => {
  describe.each([
    ["plain", false],
    ["streamed", true],
  ])("%s", (_mode, stream) => {
    it.each(Object.keys(ENGINES).map((id, index) => [id, drivers[index % drivers.length]]))(
      `completes ${TURNS} turns on %s, and no request is refused`,
      async (id, driver) => {
        const model = { contextWindow: WINDOW, maxOutputTokens: 500 };
        const { provider, session } = await setUp({
          provider: { window: WINDOW },
          model,
          engine: ENGINES[id],
          llm: driver.llm,
        });
        await converse(driver, { provider, session, stream });
        expect(provider.refusals).toEqual([]);
      },
    );

    it("fails without the adapter", async () => {
      const { provider } = await setUp({ provider: { window: WINDOW } });
      await expect(converse(drivers[0], { provider, stream })).rejects.toThrow(OVERFLOW);
    });

    it.each(
      [...drivers.keys()].flatMap((index) =>
        (stream ? [false, true] : [false]).map((inStream) => [index, inStream]),
      ),
    )(
      "recovers when the real window is half of the configured one (API %i, errors as events: %s)",
      async (index, errorsInStream) => {
        const driver = drivers[index];
        const { provider, session } = await setUp({
          provider: { window: WINDOW, errorsInStream },
          model: { contextWindow: 2 * WINDOW, maxOutputTokens: 500 },
          llm: driver.llm,
        });
        await converse(driver, { provider, session, stream }, 60);
        expect(provider.refusals.length).toBeGreaterThan(0);
        expect(provider.refusals.filter((refusal) => !OVERFLOW.test(refusal))).toEqual([]);
      },
    );
  });
});
