import { countPrompt } from "@ctxengine/conformance";
import type { Prompt, Session } from "@ctxengine/core";
import { blocksOf } from "@ctxengine/plugin-sdk";
import { sleep } from "../virtual-time.js";
import { oddity, reply, request, round } from "./messages.js";
import { judgeHistory, judgePrompt, judgeReport, readLog } from "./oracle.js";
import { IMAGE_TOKENS, type Append, type Ledger, type Process, type World } from "./world.js";

/** Thrown by the caller's own code or by the provider, so the host must pass it on. */
export class CallersError extends Error {}

export interface Actor {
  world: World;
  process: Process;
  session: Session;
  ledger: Ledger;
}

const MAX_ATTEMPTS = 4;

async function store({ world, session }: Actor, record: Append): Promise<void> {
  const handed = structuredClone(record.messages);
  world.note("append", handed.map(({ id, role }) => `${id}:${role}`).join());
  await session.append(handed);
  record.acknowledgedAt ??= world.next();
  for (const message of handed) Reflect.set(message, "content", "changed by the caller afterwards");
}

function append(actor: Actor, messages: Append["messages"]): Promise<void> {
  const record = { messages, startedAt: actor.world.next() };
  actor.ledger.appends.push(record);
  return store(actor, record);
}

function maybeAborting(world: World): AbortSignal | undefined {
  if (!world.strikes(0.12)) return undefined;
  const controller = new AbortController();
  const abort = (): void => controller.abort(new CallersError("Aborted."));
  const delay = world.dice.pick([undefined, 0, 2, 50, 1_500]);
  world.note("abort", String(delay));
  if (delay === undefined) abort();
  else setTimeout(abort, delay);
  return controller.signal;
}

function knownId({ world, ledger }: Actor): string | undefined {
  const stored = ledger.appends.filter(({ acknowledgedAt }) => acknowledgedAt !== undefined);
  return stored.length > 0 ? world.dice.pick(stored.flatMap(({ messages }) => messages)).id : undefined;
}

function refusalOf(world: World, prompt: Prompt): (Error & { status: number }) | undefined {
  const { window } = world.settings;
  const tokens = countPrompt(prompt, { imageTokens: IMAGE_TOKENS });
  const refuse = (status: number, text: string) => Object.assign(new CallersError(text), { status });
  if (tokens > window) {
    return refuse(
      400,
      world.dice.pick([
        `prompt is too long: ${tokens} tokens > ${window} maximum`,
        "Input is too long for requested model.",
      ]),
    );
  }
  return world.strikes(0.05) ? refuse(429, "Too many tokens, please wait before trying again.") : undefined;
}

/** One model call, with every attempt judged. Returns the prompt that was answered. */
async function callModel({ world, process, session }: Actor): Promise<Prompt> {
  const entriesBefore = (await readLog(world, session.id)).length;
  const eventsBefore = process.events.length;
  const refused: { tokens: number; status: number }[] = [];
  let answered: Prompt | undefined;
  const ask = async (prompt: Prompt): Promise<void> => {
    if (process.state === "crashed") return;
    await judgePrompt(world, session.id, prompt, entriesBefore);
    judgeReport(world, process, prompt, eventsBefore);
    const previous = refused.at(-1);
    world.demand(previous?.status !== 429, "A rate limit was retried as an overflow.");
    world.demand(!previous || prompt.tokens < previous.tokens, "A retry after an overflow was no smaller.");
    world.demand(refused.length < MAX_ATTEMPTS, "An overflow was retried more than three times.");
    await sleep(world.dice.between(0, 20));
    const refusal = refusalOf(world, prompt);
    if (!refusal) return void (answered = prompt);
    refused.push({ tokens: prompt.tokens, status: refusal.status });
    throw refusal;
  };
  await session.call(ask, { systemPrompt: world.settings.systemPrompt, signal: maybeAborting(world) });
  return answered!;
}

async function answer(actor: Actor): Promise<void> {
  const { world, session, ledger } = actor;
  const { started } = ledger;
  const alone = ledger.running === 1;
  const prompt = await callModel(actor);
  if (world.dice.chance(0.4)) return append(actor, round(world, session.id));
  // The host binds a signature to the session's last prompt, which is this one only if no other call came between.
  const signature =
    alone && ledger.started === started && world.dice.chance(0.3) ? `sig${world.next()}` : undefined;
  if (signature) ledger.signatures.set(signature, prompt);
  return append(actor, [reply(world, session.id, signature)]);
}

export const OPERATIONS = {
  async turn(actor) {
    await append(actor, [request(actor.world, actor.session.id)]);
    await answer(actor);
    await actor.session.endTurn();
  },
  request: (actor) => append(actor, [request(actor.world, actor.session.id)]),
  round: (actor) => append(actor, round(actor.world, actor.session.id)),
  oddity: (actor) => append(actor, [oddity(actor.world, actor.session.id)]),
  async redeliver(actor) {
    const { world, ledger } = actor;
    if (ledger.appends.length === 0) return;
    const record = world.dice.pick(ledger.appends);
    // A lost reply now lands after other messages. No host can tell what prompt it was signed for.
    if (record.acknowledgedAt === undefined) {
      for (const block of record.messages.flatMap(blocksOf))
        if (block.type === "thinking") ledger.signatures.delete(block.thinkingSignature ?? "");
    }
    await store(actor, record);
  },
  async call(actor) {
    if (actor.ledger.appends.length > 0) await answer(actor);
  },
  endTurn: ({ world, session }) => session.endTurn({ failed: world.dice.chance(0.4) }),
  compact: ({ world, session }) => session.compact({ signal: maybeAborting(world) }),
  undoCompaction: ({ session }) => session.undoCompaction(),
  async pin(actor) {
    const id = knownId(actor);
    if (id) await (actor.world.dice.chance(0.7) ? actor.session.pin(id) : actor.session.unpin(id));
  },
  async rewind(actor) {
    const id = knownId(actor);
    actor.world.note("rewind to", id);
    if (id) await actor.session.rewind(id);
  },
  async history({ world, session }) {
    const askedAt = world.next();
    judgeHistory(world, session.id, await session.history(), askedAt);
  },
  async spawn({ world, session }) {
    const fails = world.dice.chance(0.3);
    const start = (): Promise<void> =>
      fails ? Promise.reject(new CallersError("No start.")) : Promise.resolve();
    const child = await session.spawn(`child-${world.next()}`, {
      mode: world.dice.pick(["isolated", "fork"]),
      start,
    });
    await child.append({ role: "user", content: "The child's own task." });
    await child.end(world.dice.pick(["completed", "deleted"]));
  },
  release: async ({ process }) => process.host.release(),
  close: ({ session }) => session.close(),
} satisfies Record<string, (actor: Actor) => Promise<unknown>>;

export const WEIGHTS: Record<keyof typeof OPERATIONS, number> = {
  turn: 20,
  request: 8,
  round: 10,
  oddity: 4,
  redeliver: 3,
  call: 14,
  endTurn: 5,
  compact: 7,
  undoCompaction: 2,
  pin: 4,
  rewind: 3,
  history: 2,
  spawn: 2,
  release: 4,
  close: 1,
};
