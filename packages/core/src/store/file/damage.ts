import { mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import type { Damage } from "../store.js";
import { hasCode, syncFolder, writeAndFlush } from "./disk.js";
import type { Line } from "./lines.js";

export interface DamageSink {
  /** Copies the bytes out of the file and says so. False if the copy could not be made. */
  setAside(path: string, line: Line, reason: string): Promise<boolean>;
  report(damage: Damage): void;
}

/** For a file that can be made again from the log. */
export const IGNORE_DAMAGE: DamageSink = { setAside: async () => true, report() {} };

export function warnOfDamage({ place, reason, setAsideAt }: Damage): void {
  const copy = setAsideAt === undefined ? "" : ` It is set aside at ${setAsideAt}.`;
  process.emitWarning(`${place}: ${reason}.${copy}`, "ContextStoreDamage");
}

async function keepCopy(path: string, bytes: Buffer): Promise<void> {
  // Not recursive: a session that was deleted meanwhile must stay deleted.
  await mkdir(dirname(path), { mode: 0o700 }).catch((error: unknown) => {
    if (!hasCode(error, "EEXIST")) throw error;
  });
  await writeAndFlush(path, [bytes]);
  await syncFolder(dirname(path));
}

/** Tells the listener of each damage once. */
export function damageSink(onDamage: (damage: Damage) => void = warnOfDamage): DamageSink {
  const reported = new Set<string>();
  const copied = new Set<string>();

  function report(damage: Damage): void {
    const identity = JSON.stringify(damage);
    if (reported.has(identity)) return;
    reported.add(identity);
    onDamage(damage);
  }

  return {
    report,
    async setAside(path, { offset, bytes }, reason) {
      const place = `${path}, byte ${offset}`;
      const name = `${basename(path, ".jsonl")}-${offset}-${crc32(bytes).toString(16)}.txt`;
      const setAsideAt = join(dirname(path), "damaged", name);
      try {
        if (!copied.has(setAsideAt)) await keepCopy(setAsideAt, bytes);
      } catch {
        // The disk may be full or read-only. The bytes stay where they are, and reading goes on.
        report({ place, reason });
        return false;
      }
      copied.add(setAsideAt);
      report({ place, reason, setAsideAt });
      return true;
    },
  };
}
