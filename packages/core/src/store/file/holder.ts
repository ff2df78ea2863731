import { createHash, randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { isMainThread } from "node:worker_threads";
import { hasCode } from "./disk.js";

/** Stands for a start time that says nothing of whether the holder lives. */
const UNKNOWN_START = "0";

/** Empty where there is no such file to read, as on any system but Linux. */
function fromProc(path: string, read: (path: string, encoding: "latin1") => string = readFileSync): string {
  try {
    return read(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

function processStatus(pid: number | "self"): { ended: boolean; start: string } | undefined {
  const status = fromProc(`${pid}/stat`);
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  return status ? { ended: fields[0] === "Z" || fields[0] === "X", start: fields[19]! } : undefined;
}

/** `namespace` names the set of processes among which a pid has its meaning. */
function identify(): { namespace: string; start: string } {
  const parts = [hostname(), fromProc("sys/kernel/random/boot_id"), fromProc("self/ns/pid", readlinkSync)];
  const namespace = createHash("sha256").update(parts.join()).digest("hex").slice(0, 12);
  // A worker thread can end while its process lives.
  const status = isMainThread ? processStatus("self") : undefined;
  return { namespace, start: status?.start ?? UNKNOWN_START };
}

let self: ReturnType<typeof identify> | undefined;

/** A name for one lock file of this process, from which another process can tell whether it lives. */
export function newHolderName(): string {
  const { namespace, start } = (self ??= identify());
  return [process.pid, start, namespace, randomUUID()].join(".");
}

export function isHolderName(name: string): boolean {
  return /^\d+\.\d+\.[\da-f]+\.[\da-f-]+$/.test(name);
}

export function pidOf(holderName: string): number {
  return Number.parseInt(holderName, 10);
}

export function livenessOf(holderName: string): "alive" | "dead" | "unknown" {
  const [, start, namespace] = holderName.split(".");
  if (namespace !== (self ??= identify()).namespace) return "unknown";
  try {
    process.kill(pidOf(holderName), 0);
  } catch (error) {
    if (hasCode(error, "ESRCH")) return "dead";
  }
  const status = processStatus(pidOf(holderName));
  if (status?.ended) return "dead";
  if (!status || start === UNKNOWN_START) return "unknown";
  return status.start === start ? "alive" : "dead";
}
