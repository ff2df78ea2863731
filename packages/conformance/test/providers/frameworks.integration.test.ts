import { DRIVERS } from "@ctxengine/test/drivers/all";
import { expect, it } from "vitest";
import { Sampler } from "./sampler.js";
import { DIALECTS, turnOf } from "./script.js";
import { BUDGETS, engineFor, firstDifference, perform, ROOMY, seeds } from "./stage.js";

const TURNS = 6;
const APIS = { Messages: DIALECTS.betaMessages, Responses: DIALECTS.responses, Completions: DIALECTS.chat };

function acting(driver, turns) {
  return async (stage, session) => {
    const lookup = ({ key }) => `Order ${key}: ${"shipped in one parcel, ".repeat(key.length ** 2 % 200)}`;
    const agent = await driver.agent({ provider: stage.provider, session, lookup });
    for (const { input, steps } of turns) {
      stage.replies = steps.map(({ reply }) => reply);
      await agent.say(input[0].content);
      await session?.idle();
    }
  };
}

/** Turns that the framework alone takes in and sends back acceptably. It knows only some of each API. */
async function turnsFor(driver, dialect, seed) {
  const s = new Sampler(seed, dialect.schema);
  const turnWith = (scenes) => turnOf(s, dialect, dialect.models[0], scenes);
  const turns = [];
  let refusal;
  for (let tries = 0; turns.length < TURNS; tries++) {
    expect(tries, `The framework alone is refused, whatever the scene: ${refusal}`).toBeLessThan(TURNS * 20);
    const scenes = [
      s.pick(Object.values(dialect.scenes))(s),
      s.pick([dialect.scenes.lookup, dialect.scenes.lookups])(s),
    ];
    const turn = turnWith(scenes);
    if (scenes[0].input || !turn.steps.every(({ isPlain }) => isPlain)) continue;
    const { fault } = await perform(acting(driver, [turn, turnWith([])]));
    if (fault) refusal = fault;
    else turns.push(turn);
  }
  expect(turns.length, `The framework alone is refused: ${String(refusal)}`).toBeGreaterThan(1);
  return turns;
}

/** Scripts with a tool search, and with a hosted call in a reply that is clipped. */
const RARE = { "OpenAI Agents on Responses": [3], "LangChain on Responses": [8] };

it.each(Object.entries(DRIVERS).filter(([name]) => !name.includes("client")))(
  "sends only what a strict provider accepts from %s, at any budget",
  async (name, driver) => {
    const faults = [];
    let count = 0;
    for (const seed of seeds(1, RARE[name])) {
      const act = acting(driver, await turnsFor(driver, APIS[name.split(" ").at(-1)], seed));
      const plain = await perform(act);
      expect(plain.fault, `Script ${seed} itself`).toBeUndefined();
      for (const budget of [ROOMY, ...BUDGETS]) {
        // The other engines add their tools to the framework's.
        const engine = budget === ROOMY ? "legacy" : engineFor(seed, budget);
        const { requests, fault } = await perform(act, budget, engine);
        // The Agents SDK's own session forgets items that it does not know, and ours keeps them.
        const found =
          fault ??
          (budget === ROOMY && !name.includes("Agents") && firstDifference(plain.requests, requests));
        if (found) faults.push(`seed ${seed}, ${engine} at ${budget}: ${found}`);
        count += requests.length;
      }
    }
    console.log(`${name}: ${count} requests, ${faults.length} faults`);
    expect(faults.slice(0, 4).join("\n")).toBe("");
  },
  0,
);
