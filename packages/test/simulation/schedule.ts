import { ContextError } from "@ctxengine/core";
import { inVirtualTime, sleep } from "../virtual-time.js";
import { judgeDeliveries } from "./delivery-oracle.js";
import { STORE_ERROR } from "./faulty-store.js";
import { CallersError, OPERATIONS, WEIGHTS } from "./operations.js";
import { judgeCompactions, readLog } from "./oracle.js";
import { startProcess } from "./process.js";
import { PAST_EVERY_DEADLINE_MS, World } from "./world.js";

type Running = ReturnType<typeof startProcess>;
type Operation = keyof typeof OPERATIONS;

/** Whether a caller should expect this error. An engine's or a summarizer's fault must never be one. */
function isExpected(world: World, process: Running, operation: Operation, error: unknown): boolean {
  if (error instanceof CallersError) return true;
  if (error instanceof Error && error.message.includes(STORE_ERROR)) return !world.healed;
  if (!ContextError.is(error)) return false;
  switch (error.code) {
    case "CONTEXT_OVERFLOW":
      return world.settings.window < Infinity;
    case "MESSAGE_NOT_FOUND":
      return (operation === "pin" || operation === "rewind") && world.happened(/^rewind/);
    case "HOST_DISPOSED":
      return process.state === "stopping";
    case "SESSION_CLOSED":
      return process.state === "stopping" || world.happened(/^do close/);
    default:
      return false;
  }
}

async function perform(world: World, process: Running, key: string, operation: Operation): Promise<void> {
  const ledger = world.ledgers.get(key)!;
  world.note(`do ${operation}`, `${process.name} ${key}`);
  ledger.started++;
  ledger.running++;
  const act = async (): Promise<void> => {
    const session = await process.host.session(key, { scope: key });
    await OPERATIONS[operation]({ world, process, session, ledger });
  };
  try {
    await Promise.race([act(), process.crashed]);
  } catch (error) {
    world.note("refused", `${operation} ${String(error)}`);
    world.demand(isExpected(world, process, operation, error), `${operation} failed: ${String(error)}`);
  }
  ledger.running--;
}

async function stop(world: World, process: Running): Promise<void> {
  if (process.state !== "running") return;
  process.state = "stopping";
  await Promise.race([process.host.dispose(), process.crashed]).catch((error: unknown) =>
    world.demand(false, `dispose failed: ${String(error)}`),
  );
}

async function playFaults(world: World): Promise<void> {
  const { dice, settings } = world;
  const slots = Array.from({ length: settings.processes }, () => startProcess(world));
  const running: Promise<void>[] = [];
  for (let step = 0; step < settings.steps; step++) {
    const slot = dice.between(0, slots.length - 1);
    const ending = dice.weighted({ none: 36, restart: 1, crash: 1 });
    if (ending !== "none") world.note(ending, slots[slot]!.name);
    if (ending === "restart") await stop(world, slots[slot]!);
    if (ending === "crash") slots[slot]!.crash();
    if (slots[slot]!.state !== "running") slots[slot] = startProcess(world);

    running.push(perform(world, slots[slot]!, dice.pick(settings.sessions), dice.weighted(WEIGHTS)));
    if (!dice.chance(settings.overlap)) await Promise.all(running.splice(0));
    else if (dice.chance(0.5)) await sleep(dice.between(0, 30));
  }
  await Promise.all(running);
  for (const process of slots) await stop(world, process);
  await sleep(PAST_EVERY_DEADLINE_MS);
}

/** A new process on a sound store must serve, catch the engine up, and find everything. */
async function playRecovery(world: World): Promise<void> {
  world.healed = true;
  const process = startProcess(world);
  for (const key of world.settings.sessions) {
    for (const operation of ["turn", "endTurn", "history"] as const)
      await perform(world, process, key, operation);
  }
  await stop(world, process);
  for (const key of world.settings.sessions) {
    const log = await readLog(world, key);
    judgeDeliveries(world, key, log);
    judgeCompactions(world, key, log);
  }
}

/** Plays the schedule of this seed. The world that it returns has the violations and the trace. */
export async function runSchedule(seed: number): Promise<World> {
  const world = new World(seed);
  const onUnhandled = (error: unknown): void => world.demand(false, `Unhandled rejection: ${String(error)}`);
  process.on("unhandledRejection", onUnhandled);
  await inVirtualTime(() => playFaults(world).then(() => playRecovery(world))).catch((error: unknown) =>
    world.demand(false, String(error)),
  );
  process.off("unhandledRejection", onUnhandled);
  return world;
}
