import { createHash, randomUUID } from "node:crypto";
import { readFile, readlink } from "node:fs/promises";
import { hostname } from "node:os";
import { isMainThread } from "node:worker_threads";
import { hasCode } from "./disk.js";

/** Stands for a start time that says nothing of whether the holder lives. */
const UNKNOWN_START = "0";

export type Liveness = "alive" | "dead" | "unknown";

/** From Linux's process table. */
async function processStatus(pid: number | "self"): Promise<{ ended: boolean; start: string } | undefined> {
  const status = await readFile(`/proc/${pid}/stat`, "latin1").catch(() => undefined);
  const fields = status?.slice(status.lastIndexOf(")") + 2).split(" ");
  return fields && { ended: fields[0] === "Z" || fields[0] === "X", start: fields[19]! };
}

/** `place` names the set of processes among which a pid has its meaning. */
async function identify(): Promise<{ place: string; start: string }> {
  const parts = await Promise.all([
    readFile("/proc/sys/kernel/random/boot_id", "latin1").catch(() => ""),
    readlink("/proc/self/ns/pid").catch(() => ""),
  ]);
  const place = createHash("sha256")
    .update([hostname(), ...parts].join())
    .digest("hex")
    .slice(0, 12);
  // A worker thread can end while its process lives.
  const status = isMainThread ? await processStatus("self") : undefined;
  return { place, start: status?.start ?? UNKNOWN_START };
}

let self: ReturnType<typeof identify> | undefined;

/** A name for one claim of this process, from which another process can tell whether it lives. */
export async function newHolderName(): Promise<string> {
  const { place, start } = await (self ??= identify());
  return [process.pid, start, place, randomUUID()].join(".");
}

export function isHolderName(name: string): boolean {
  return /^\d+\.\d+\.[\da-f]+\.[\da-f-]+$/.test(name);
}

export function pidOf(holderName: string): number {
  return Number.parseInt(holderName, 10);
}

export async function livenessOf(holderName: string): Promise<Liveness> {
  const [, start, place] = holderName.split(".");
  if (place !== (await (self ??= identify())).place) return "unknown";
  try {
    process.kill(pidOf(holderName), 0);
  } catch (error) {
    if (hasCode(error, "ESRCH")) return "dead";
  }
  const status = await processStatus(pidOf(holderName));
  if (status?.ended) return "dead";
  if (!status || start === UNKNOWN_START) return "unknown";
  return status.start === start ? "alive" : "dead";
}
