import { DRIVERS, ENGINES, STATEFUL_DRIVERS } from "@ctxengine/test/drivers/all";
import { LONG } from "@ctxengine/test/long";
import { describe, expect, it } from "vitest";
import { orderRecord, setUp } from "./fixtures.js";

const TURNS = LONG ? 200 : 100;
const WINDOW = 4_000;
const OVERFLOW = /maximum context length|exceeds the context window|prompt is too long/;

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

const engineIds = Object.keys(ENGINES);

describe.each(Object.entries({ ...DRIVERS, ...STATEFUL_DRIVERS }).map((entry, row) => [...entry, row]))(
  "%s",
  (_name, driver, row) => {
    describe.each([
      ["plain", false],
      ["streamed", true],
    ])("%s", (_mode, stream) => {
      // Short of the whole matrix, the rows take turns among the modes and the engines.
      const engines = (shift) => (LONG ? engineIds : [engineIds[(Math.floor(row / 2) + shift) % 4]]);
      const runsLong = LONG || row % 2 === Number(stream);

      it.each(runsLong ? engines(2 * Number(stream)) : [])(
        `completes ${TURNS} turns on %s, and no request is refused`,
        async (id) => {
          const { provider, session } = await setUp({
            provider: { window: WINDOW },
            model: { contextWindow: WINDOW, maxOutputTokens: 500 },
            engine: ENGINES[id],
            llm: driver.llm,
          });
          await converse(driver, { provider, session, stream });
          expect(provider.refusals).toEqual([]);
        },
      );

      it("fails without the adapter", async () => {
        const { provider } = await setUp({ provider: { window: WINDOW } });
        await expect(converse(driver, { provider, stream })).rejects.toThrow(OVERFLOW);
      });

      const halved = engines(1 + Number(stream)).map((id, column) => [id, stream && column % 2 === 0]);
      it.each(halved)(
        "recovers on %s when the real window is half of the configured one (errors as events: %s)",
        async (id, errorsInStream) => {
          const { provider, session } = await setUp({
            provider: { window: WINDOW, errorsInStream },
            model: { contextWindow: 2 * WINDOW, maxOutputTokens: 500 },
            engine: ENGINES[id],
            llm: driver.llm,
          });
          await converse(driver, { provider, session, stream }, 60);
          expect(provider.refusals.length).toBeGreaterThan(0);
          expect(provider.refusals.length).toBeLessThan(10);
          expect(provider.refusals.filter((refusal) => !OVERFLOW.test(refusal))).toEqual([]);
        },
      );
    });
  },
);
