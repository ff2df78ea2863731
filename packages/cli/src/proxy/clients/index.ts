import { basename } from "node:path";
import { aider } from "./aider.js";
import { claude } from "./claude.js";
import type { Invocation, Plan } from "./client.js";
import { codex } from "./codex.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { sdk } from "./sdk.js";

interface Client {
  plan(invocation: Invocation): Plan;
  /** The arguments that resume a session: the one with this id, or else the last. */
  resume?(id: string | undefined): string[];
}

const CLIENTS = new Map<string, Client>([
  ["claude", { plan: claude, resume: (id) => (id ? ["--resume", id] : ["--continue"]) }],
  ["codex", { plan: codex, resume: (id) => ["resume", id ?? "--last"] }],
  ["opencode", { plan: opencode, resume: (id) => (id ? ["--session", id] : ["--continue"]) }],
  ["pi", { plan: pi, resume: () => ["--continue"] }],
  ["aider", { plan: aider }],
]);

export function clientOf(command: string): Client & { name: string } {
  const name = basename(command).replace(/\.(?:exe|cmd)$/i, "");
  return { name, ...(CLIENTS.get(name) ?? { plan: sdk }) };
}
