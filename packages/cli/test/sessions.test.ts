import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createContextHost, fileStore } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it, onTestFinished, vi } from "vitest";
import { ctxengine } from "./support/command.js";

const sessions = (store, args, options) => ctxengine(["sessions", ...args, "--store", store], options);

async function storeWith(ids, content = "Hello") {
  const folder = tempFolder();
  let clock = 0;
  const host = createContextHost({ store: fileStore(folder), now: () => (clock += 1_000) });
  for (const id of ids) await (await host.session(id)).append({ role: "user", content });
  await host.dispose();
  return folder;
}

it("lists the newest first, and quotes an id that could pass for something else", async () => {
  const { stdout } = sessions(await storeWith(["old", "two\nlines\u001b[2J", "new"]), ["list"]);
  const ids = stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split("  ").at(-1));
  expect(ids).toEqual(["Session", "new", '"two\\nlines\\u001b[2J"', "old"]);
});

it("exports to a private file, imports under another id, and deletes", async () => {
  const [store, file] = [await storeWith(["chat"]), join(tempFolder(), "backups/chat.jsonl")];
  expect(sessions(store, ["export", "chat", "-o", file]).status).toBe(0);
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(sessions(store, ["import", file, "--as", "copy"]).stdout).toBe("Imported copy with 1 entries\n");
  expect(await fileStore(store).open("copy").read()).toEqual(await fileStore(store).open("chat").read());
  expect(sessions(store, ["delete", "chat", "typo"])).toMatchObject({
    status: 1,
    stdout: "Deleted chat\n",
    stderr: "ctxengine: Not in this store: typo\n",
  });
  expect(await fileStore(store).list()).toMatchObject([{ sessionKey: "copy" }]);
});

it("leaves an earlier export as it was when a new one fails", () => {
  const folder = tempFolder({ "chat.jsonl": "earlier" });
  const { status, stderr } = sessions(tempFolder(), ["export", "chat", "-o", join(folder, "chat.jsonl")]);
  expect([status, stderr]).toEqual([1, 'ctxengine: Session "chat" is not in this store.\n']);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["earlier"]);
});

it("leaves no half of a session when an import is interrupted", async () => {
  const { stdout } = sessions(await storeWith(["chat"], "long ".repeat(300_000)), ["export", "chat"], {
    maxBuffer: Infinity,
  });
  const store = tempFolder();
  const bin = fileURLToPath(new URL("../dist/bin.js", import.meta.url));
  const child = spawn(process.execPath, [bin, "sessions", "import", "-", "--store", store]);
  onTestFinished(() => void child.kill("SIGKILL"));
  child.stdin.write(stdout.slice(0, stdout.trimEnd().lastIndexOf("\n") + 1));
  await vi.waitFor(async () => expect(await fileStore(store).list()).toHaveLength(1), { timeout: 60_000 });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([1, null]);
  expect(await fileStore(store).list()).toEqual([]);
});

it.each([
  ["no-such-folder", "There is no store folder at no-such-folder"],
  ["mysql://user:secret@127.0.0.1/db", "--store takes a folder or a postgres:// URL, not mysql://"],
])("refuses the store %s", (store, cause) => {
  expect(sessions(store, ["list"])).toMatchObject({ status: 1, stderr: `ctxengine: ${cause}\n` });
});
