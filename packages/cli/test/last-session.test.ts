import { mkdirSync, realpathSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import sqlite from "node-sqlite3-wasm";
import { expect, it } from "vitest";
import { ctxengine } from "./support/command.js";

const chat = [
  { role: "user", content: "Hi" },
  { role: "assistant", content: "Hello" },
];

function machine() {
  const home = realpathSync(tempFolder());
  const cwd = join(home, "my app");
  mkdirSync(cwd);
  let clock = 1000;
  const write = (path, ...lines) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), lines.map((line) => JSON.stringify(line)).join("\n"));
    utimesSync(join(home, path), ++clock, clock);
  };
  const run = (...args) =>
    ctxengine([...args, "--last", "-e", "legacy"], { cwd, env: { HOME: home, USERPROFILE: home } });
  return { home, cwd, write, run, found: () => JSON.parse(run("replay", "--json").stdout) };
}

it("finds the newest session of this folder, whichever agent had it", () => {
  const { home, cwd, write, run, found } = machine();
  expect(run("replay").stderr).toMatch(/No session of Claude Code, Codex, opencode or pi .*my app/);

  const claude = `.claude/projects/${cwd.replace(/[^a-z\d]/gi, "-")}`;
  const lines = (folder) => chat.map((message) => ({ type: message.role, cwd: folder, message }));
  write(`${claude}/old.jsonl`, ...lines(cwd));
  write(`${claude}/new.jsonl`, ...lines(cwd));
  write(`${claude}/agent-1.jsonl`, ...lines(cwd));
  write(`${claude}/namesake.jsonl`, ...lines(join(home, "my-app")));
  write(`${claude}/unused.jsonl`, { type: "summary" });
  expect(found()).toMatchObject({ source: "new.jsonl", format: "claude-code", messages: 2 });

  const rollout = (name, meta) =>
    write(
      `.codex/sessions/2026/01/02/rollout-${name}.jsonl`,
      { type: "session_meta", payload: meta },
      ...chat.map((message) => ({ type: "response_item", payload: { type: "message", ...message } })),
    );
  rollout("here", { cwd });
  rollout("elsewhere", { cwd: home });
  rollout("child", { cwd, source: { subagent: "review" } });
  expect(found().source).toBe("rollout-here.jsonl");

  write(
    `.pi/agent/sessions/--${cwd.slice(1).replaceAll("/", "-")}--/1.jsonl`,
    { type: "session", cwd },
    ...chat.map((message) => ({ type: "message", message })),
  );
  expect(found().format).toBe("pi");

  const storage = ".local/share/opencode/storage";
  write(`${storage}/session/global/s.json`, { id: "s", directory: cwd, time: { updated: 9e6 } });
  for (const [id, { role, content }] of chat.entries()) {
    write(`${storage}/message/s/${id}.json`, { id: String(id), role });
    write(`${storage}/part/${id}/1.json`, { type: "text", text: content });
  }
  expect(found()).toMatchObject({ format: "opencode", messages: 2 });
  expect(run("inspect").stdout).toContain("inspect.html");
  expect(run("replay", "a.json").stderr).toContain("not both");
});

it("reads opencode's database", () => {
  const { home, cwd, found } = machine();
  mkdirSync(join(home, ".local/share/opencode"), { recursive: true });
  const database = new sqlite.Database(join(home, ".local/share/opencode/opencode.db"));
  database.exec(`pragma locking_mode = exclusive; pragma journal_mode = wal;
    create table session (id, parent_id, directory, time_updated);
    create table message (id, session_id, time_created, data); create table part (id, message_id, data)`);
  database.run("insert into session values ('s', null, ?, 1), ('child', 's', ?, 2)", [cwd, cwd]);
  for (const [id, { role, content }] of chat.entries()) {
    database.run("insert into message values (?, 's', ?, ?)", [`m${id}`, id, JSON.stringify({ role })]);
    database.run("insert into part values ('p', ?, ?)", [
      `m${id}`,
      JSON.stringify({ type: "text", text: content }),
    ]);
  }
  database.close();
  expect(found()).toMatchObject({ format: "opencode", messages: 2 });
});
