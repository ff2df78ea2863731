import { createHash } from "node:crypto";
import { callContext } from "@ctxengine/plugin-sdk/internal";
import { branchesOf } from "./branches.js";

const HOLDER_KEYS = ["sessionTarget", "admission", "terminal"];

/** OpenClaw's session ids are UUIDs, so plugins use them as file names. Ours may be any string. */
export function plainId(id: string): string {
  const isPlain = /^[a-z\d][a-z\d_-]{0,99}$/.test(id);
  return isPlain ? id : createHash("sha256").update(id, "utf16le").digest("hex");
}

/** A call's parameters with the ids under which the plugin knows the running session's current branch. */
export function withPluginIds<Params extends object>(params: Params): Params {
  const services = callContext().getStore()?.services;
  const branch = services ? branchesOf(services).current : 0;
  const onBranch = (id: string): string => (branch === 0 ? id : `${id}:branch:${branch}`);
  const entries = Object.entries(params).map(([key, value]: [string, unknown]) => {
    if (typeof value !== "string")
      return [key, HOLDER_KEYS.includes(key) && value ? withPluginIds(value) : value];
    if (key === "sessionKey" || key === "parentSessionKey") return [key, onBranch(value)];
    if (key === "sessionId" || key === "parentSessionId") return [key, plainId(onBranch(value))];
    return [key, key === "childSessionId" ? plainId(value) : value];
  });
  return Object.fromEntries(entries) as Params;
}
