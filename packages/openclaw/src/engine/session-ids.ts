import { createHash } from "node:crypto";

const ID_KEYS = ["sessionId", "parentSessionId", "childSessionId"];
const HOLDER_KEYS = ["sessionTarget", "admission", "terminal"];

/** OpenClaw's session ids are UUIDs, so plugins use them as file names. Ours may be any string. */
export function plainId(id: string): string {
  const isPlain = /^[a-z\d][a-z\d_-]{0,99}$/.test(id);
  return isPlain ? id : createHash("sha256").update(id, "utf16le").digest("hex");
}

export function withPlainIds<Params extends object>(params: Params): Params {
  const entries = Object.entries(params).map(([key, value]: [string, unknown]) => {
    if (ID_KEYS.includes(key) && typeof value === "string") return [key, plainId(value)];
    return [key, HOLDER_KEYS.includes(key) && value ? withPlainIds(value) : value];
  });
  return Object.fromEntries(entries) as Params;
}
