import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { addAbortSignal } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ContextStore, Damage } from "@ctxengine/core";
import type { Command } from "commander";
import { openStore } from "../host/open-store.js";
import { oneLine } from "../output/format.js";
import { DEFAULT_STORE, settingsFor } from "../proxy/settings.js";

interface StoreOption {
  store?: string;
}

function onDamage({ place, reason, setAsideAt }: Damage): void {
  console.error(oneLine(`warning: ${place}: ${reason}${setAsideAt ? `; set aside at ${setAsideAt}` : ""}`));
}

/**
 * An id may be any string. One with spaces or control characters is shown as JSON, so that it cannot be mistaken for
 * another.
 */
function displayId(id: string): string {
  if (/^[\p{L}\p{N}\p{P}\p{S}]+$/u.test(id) && !id.startsWith('"')) return id;
  return JSON.stringify(id).replace(
    /\p{Cc}/gu,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Ctrl-C aborts the work instead of ending the process, so that a partial file or session is removed. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort());
  return controller.signal;
}

async function list(store: ContextStore, { json, scope }: { json: boolean; scope?: string }): Promise<void> {
  const { createContextHost } = await import("@ctxengine/core");
  const found =
    scope === undefined ? store.list({ onDamage }) : createContextHost({ store }).listSessions({ scope });
  const sessions = (await found).sort((a, b) => b.updatedAt - a.updatedAt);
  if (json) return console.log(JSON.stringify(sessions, null, 2));
  if (sessions.length === 0) return console.log("No sessions.");
  const row = (updated: string, entries: string, id: string): string =>
    `${updated.padEnd(24)}  ${entries.padStart(8)}  ${id}`;
  console.log(row("Updated", "Entries", "Session"));
  for (const { sessionKey, entries, updatedAt } of sessions) {
    console.log(row(new Date(updatedAt).toJSON() ?? "unknown", String(entries), displayId(sessionKey)));
  }
}

async function exportTo(store: ContextStore, id: string, output: string | undefined): Promise<void> {
  const { exportSession } = await import("@ctxengine/core");
  const lines = exportSession(store, id, { onDamage });
  if (output === undefined || output === "-") return pipeline(lines, process.stdout, { end: false });
  // A pipe or a device is written to, never replaced.
  if ((await stat(output).catch(() => undefined))?.isFile() === false) {
    return pipeline(lines, createWriteStream(output));
  }
  // An export that fails leaves an earlier one as it was.
  const draft = `${output}.${randomUUID()}.tmp`;
  const signal = interruption();
  await mkdir(dirname(output), { recursive: true });
  try {
    const file = await open(draft, "wx", 0o600);
    await pipeline(lines, file.createWriteStream({ flush: true }), { signal });
    await rename(draft, output);
  } finally {
    await rm(draft, { force: true });
  }
  console.error(`Exported ${displayId(id)} to ${output}`);
}

async function importFrom(store: ContextStore, file: string, sessionKey: string | undefined): Promise<void> {
  const { importSession } = await import("@ctxengine/core");
  const source = file === "-" ? process.stdin : (await open(file)).createReadStream();
  const imported = await importSession(store, addAbortSignal(interruption(), source), { sessionKey });
  console.log(`Imported ${displayId(imported.sessionKey)} with ${imported.entries} entries`);
}

async function deleteAll(store: ContextStore, ids: string[]): Promise<void> {
  const missing: string[] = [];
  for (const id of new Set(ids)) {
    if (await store.delete(id)) console.log(`Deleted ${displayId(id)}`);
    else missing.push(displayId(id));
  }
  if (missing.length > 0) throw new Error(`Not in this store: ${missing.join(", ")}`);
}

async function deleteScope(store: ContextStore, scope: string, config: string | undefined): Promise<void> {
  const { createContextHost } = await import("@ctxengine/core");
  const { loadSetup } = await import("../host/setup.js");
  const ids = await createContextHost({ ...(await loadSetup(config)), store }).deleteScope(scope);
  if (ids.length === 0) throw new Error(`This store has no session of the scope ${displayId(scope)}`);
  for (const id of ids) console.log(`Deleted ${displayId(id)}`);
}

export function registerSessions(program: Command): void {
  const sessions = program.command("sessions").description("list, export, import and delete stored sessions");
  const subcommand = (usage: string, description: string, isDefault = false): Command =>
    sessions
      .command(usage, { isDefault })
      .description(description)
      .option("--store <store>", "a folder, or a postgres:// URL (default: the proxy's)");
  async function withStore(
    { store: spec }: StoreOption,
    work: (store: ContextStore) => Promise<void>,
    // The proxy's folder does not exist until its first conversation.
    { create = spec === undefined } = {},
  ): Promise<void> {
    await using store = await openStore(spec ?? (settingsFor(program).store || DEFAULT_STORE), { create });
    await work(store);
  }

  subcommand("list", "list the sessions, newest first", true)
    .option("--json", "print JSON", false)
    .option("--scope <scope>", "only those of this user or tenant")
    .action((options: StoreOption & { json: boolean; scope?: string }) =>
      withStore(options, (store) => list(store, options)),
    );
  subcommand("export <session>", "write a session and its engine state as JSONL")
    .option("-o, --output <file>", "where to write; default: standard output")
    .action((id: string, options: StoreOption & { output?: string }) =>
      withStore(options, (store) => exportTo(store, id, options.output)),
    );
  subcommand("import <file>", "make a session from an export; - reads standard input")
    .option("--as <session>", "the new session's id; default: the exported one")
    .action((file: string, options: StoreOption & { as?: string }) =>
      withStore(options, (store) => importFrom(store, file, options.as), { create: true }),
    );
  subcommand("delete <session...>", "delete sessions with their engine state").action(
    (ids: string[], options: StoreOption) => withStore(options, (store) => deleteAll(store, ids)),
  );
  subcommand("delete-scope <scope>", "delete all that is stored for a user or tenant")
    .option("-c, --config <file>", "a host config, so that its plugins delete their own files too")
    .action((scope: string, options: StoreOption & { config?: string }) =>
      withStore(options, (store) => deleteScope(store, scope, options.config)),
    );
}
