import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { USER_FOLDERS } from "../settings.js";

/** Raise it when `ProxyMethods` changes, so that two installed versions leave each other's proxies alone. */
const PROTOCOL = 2;

function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/**
 * Whoever can reach a socket can read the conversations, and whoever can put one there is given the keys.
 * The folder is not under the home or `TMPDIR`, since a socket's path must be short and the same in every shell.
 */
function socketFolder(): string {
  const uid = process.getuid?.();
  if (uid === undefined) return "\\\\.\\pipe\\";
  const folder = join(process.env.CTXENGINE_TMPDIR || "/tmp", `ctxengine-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== uid || found.mode & 0o077)
    throw new Error(`${folder} is not yours alone. Remove it, or set CTXENGINE_TMPDIR to another folder.`);
  return folder;
}

const PREFIX = `${digest([PROTOCOL, USER_FOLDERS.data])}-`;

/** Runs with an equal `identity` share one process. */
export function socketFor(identity: unknown): string {
  return join(socketFolder(), PREFIX + digest(identity));
}

export function allSockets(): string[] {
  const folder = socketFolder();
  return readdirSync(folder).flatMap((name) => (name.startsWith(PREFIX) ? join(folder, name) : []));
}
