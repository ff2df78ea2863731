import { access, constants } from "node:fs/promises";
import type { ContextStore, Damage } from "@ctxengine/core";
import { openStore } from "../host/open-store.js";
import { readLog } from "../host/stored-session.js";
import { describeError } from "../output/errors.js";
import type { Finding } from "./finding.js";

/** Reads every entry of every session. */
export async function examineStore(spec: string): Promise<Finding[]> {
  const problems = new Set<string>();
  const onDamage = ({ place, reason, setAsideAt }: Damage): void =>
    void problems.add(`${place}: ${reason}${setAsideAt ? `; a copy is at ${setAsideAt}` : ""}`);

  let read: string | undefined;
  try {
    await using store = await openStore(spec);
    read = await readEverything(store, onDamage);
    if (!spec.includes("://")) await access(spec, constants.W_OK);
  } catch (error) {
    problems.add(describeError(error));
  }

  const subject = "store";
  const findings = [...problems].map((message): Finding => ({ status: "problem", subject, message }));
  return read === undefined ? findings : [{ status: "ok", subject, message: read }, ...findings];
}

async function readEverything(store: ContextStore, onDamage: (damage: Damage) => void): Promise<string> {
  const sessions = await store.list({ onDamage });
  let entries = 0;
  for (const { sessionKey } of sessions) {
    try {
      // oxlint-disable-next-line no-unused-vars -- Reading an entry is the check.
      for await (const _entry of readLog(store, sessionKey, onDamage)) entries++;
    } catch (error) {
      onDamage({ place: `session ${JSON.stringify(sessionKey)}`, reason: describeError(error) });
    }
  }
  return `It opens (sessions: ${sessions.length}, entries read: ${entries}).`;
}
