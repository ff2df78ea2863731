import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import { LegacyContextEngine } from "@ctxengine/legacy-engine";
import {
  hostServices,
  type AgentMessage,
  type ContextEngine,
  type ContextEngineFactory,
  type Plugin,
} from "@ctxengine/plugin-sdk";
import { sleep } from "../virtual-time.js";
import { ownEngine } from "./own-engine.js";
import { PAST_EVERY_DEADLINE_MS, TIMEOUTS, type Delivery, type Process, type World } from "./world.js";

export const ENGINE_METHODS = [
  "bootstrap",
  "ingest",
  "ingestBatch",
  "assemble",
  "compact",
  "commitTurn",
  "afterTurn",
  "maintain",
  "prepareSubagentSpawn",
  "onSubagentEnded",
  "dispose",
] as const;
export const ENGINE_FAULTS = ["throw", "hang", "malformed", "late-write", "mutation"] as const;
export const LATE = "written too late";

const PLUGINS = { "rolling-window": rollingWindow, summarizing, rag };
/** These may answer anything. */
const RESULTLESS = new Set(["afterTurn", "onSubagentEnded", "dispose"]);
const MALFORMED = [
  null,
  "done",
  { messages: "none", status: "maybe", ok: 1 },
  { messages: [{ role: "system" }], estimatedTokens: 0 },
];

type Method = (typeof ENGINE_METHODS)[number];
interface Params {
  sessionKey?: string;
  advancementKey?: string;
  message?: AgentMessage;
  messages?: AgentMessage[];
}

function messagesOf(params: Params | undefined): AgentMessage[] {
  return params?.messages ?? (params?.message ? [params.message] : []);
}

/** Tries to alter history through what it was handed. `Reflect` fails quietly where a thing is frozen. */
function mutate(messages: AgentMessage[]): void {
  for (const message of messages) {
    const content: unknown = Reflect.get(message, "content");
    if (Array.isArray(content)) {
      for (const block of content) Reflect.set(block, "text", "tampered");
      Reflect.set(content, "length", 0);
    }
    Reflect.set(message, "content", "tampered");
  }
  Reflect.set(messages, "length", 0);
}

async function writeLate(world: World, params: Params | undefined): Promise<unknown> {
  await sleep(PAST_EVERY_DEADLINE_MS);
  const write = async (): Promise<boolean> => hostServices().storage.write([{ key: LATE, value: 1 }]);
  world.demand(!(await write().catch(() => false)), "A write after the deadline was accepted.");
  const firstKeptEntryId = messagesOf(params).at(-1)?.id;
  return { ok: true, compacted: true, result: { tokensBefore: 0, firstKeptEntryId, summary: LATE } };
}

function recordDelivery(world: World, method: Method, params: Params | undefined): Delivery | undefined {
  if (method !== "commitTurn" && method !== "ingest" && method !== "ingestBatch") return undefined;
  const delivery = {
    ids: messagesOf(params).map(({ id }) => id!),
    key: params?.advancementKey,
    accepted: false,
  };
  world.ledgers.get(params?.sessionKey ?? "")?.deliveries.push(delivery);
  world.note(`deliver ${method}`, delivery.ids.join());
  return delivery;
}

function withFaults(world: World, process: Process, engine: ContextEngine): ContextEngine {
  const { dice, settings } = world;

  async function call(method: Method, params: Params | undefined): Promise<unknown> {
    if (process.state === "crashed") return new Promise(() => {});
    const delivery = recordDelivery(world, method, params);
    const fault = world.strikes(settings.engineFaults) ? dice.pick(ENGINE_FAULTS) : undefined;
    if (fault) world.note(`fault engine.${method} ${fault}`, process.name);
    if (fault && fault !== "mutation" && !(fault === "malformed" && RESULTLESS.has(method)))
      process.guilty.push(method);

    if (fault === "throw") throw dice.pick([new Error("Broken."), "broken", undefined]);
    if (fault === "hang") return new Promise(() => {});
    if (fault === "malformed") return dice.pick(MALFORMED);
    if (fault === "late-write") return writeLate(world, params);
    if (settings.overlap > 0 && dice.chance(0.2)) await sleep(dice.between(0, TIMEOUTS.callMs / 10));

    const handed = messagesOf(params);
    const intact = fault === "mutation" && params?.messages ? { ...params, messages: [...handed] } : params;
    if (fault === "mutation") mutate(handed);
    const result: unknown = await Reflect.apply(engine[method]!, engine, [intact]);
    if (delivery) delivery.accepted = true;
    return result;
  }

  const methods = ENGINE_METHODS.filter((method) => engine[method]).map((method) => [
    method,
    (params?: Params) => call(method, params),
  ]);
  return { info: engine.info, tools: engine.tools, ...Object.fromEntries(methods) } as ContextEngine;
}

/** The schedule's engine as a plugin, with faults in its factory and in each of its methods. */
export function faultyPlugin(world: World, process: Process): Plugin {
  const { engine } = world.settings;
  const faulty =
    (factory: ContextEngineFactory): ContextEngineFactory =>
    async (context) => {
      if (!world.strikes(world.settings.engineFaults / 2))
        return withFaults(world, process, await factory(context));
      const fault = world.dice.pick(["throw", "hang", "malformed"]);
      world.note(`fault engine.factory ${fault}`, process.name);
      process.guilty.push("factory");
      if (fault === "throw") throw new Error("Broken.");
      return fault === "hang" ? new Promise(() => {}) : ({} as ContextEngine);
    };

  if (engine === "own" || engine === "legacy") {
    const factory = (): ContextEngine => (engine === "own" ? ownEngine(world) : new LegacyContextEngine());
    return { id: "own", register: (api) => void api.registerContextEngine("own", faulty(factory)) };
  }
  return {
    id: engine,
    register: (api) =>
      PLUGINS[engine].register({
        ...api,
        registerContextEngine: (id, factory) => api.registerContextEngine(id, faulty(factory)),
      }),
  };
}
