import { exportSession, importSession, memoryStore } from "@ctxengine/core";
import { expect, it } from "vitest";
import { append, expectCode, message, rotation } from "./support.js";

const entries = [message(1, "日本語\u2028😀"), message(2)];
const origin = memoryStore();
await append(origin.open("s"), entries);
await origin.scopeState("user").write("s", [{ key: "k", value: "exported" }]);
let text = "";
for await (const line of exportSession(origin, "s")) text += line;

it.each([
  ["bytes one at a time", [...Buffer.from(text)].map((byte) => Uint8Array.of(byte))],
  ["a byte order mark, CRLF and blank lines", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n\r\n")}`)],
  ["no last line break", text.trimEnd()],
])("imports %s", async (_, source) => {
  const store = memoryStore();
  await importSession(store, source);
  expect(await store.open("s").read()).toEqual(entries);
});

it.each([
  ["", "Line 1 of the export: not the header"],
  ['{"role":"user","content":"hi"}', "Line 1 of the export: not the header"],
  [Buffer.from(`\ufeff${text}`, "utf16le"), "not UTF-8"],
  [text.replace('"version":1', '"version":2'), "format version 2"],
  [text.replace('"message 2"', "?"), "Line 3 of the export: not JSON"],
  [text.replace('"message 2"', "5"), "Line 3 of the export: entry.message.content"],
  [text.replace('"seq":2', '"seq":3'), "Line 3 of the export: expected seq 2, found 3"],
  [text.replaceAll('"m2"', '"m1"'), 'Line 3 of the export: the id "m1" is used twice'],
  [text.replace(/.*"scope".*\n/, ""), "Line 4 of the export: expected 3 records, found 2"],
  [text.replace(/.*"end".*\n/, ""), "cut short"],
  [text + text, "Line 6 of the export: there is more after the end"],
])("refuses bad export %# with its line and cause", async (source, cause) => {
  const store = memoryStore();
  await expect(importSession(store, source)).rejects.toThrow(cause);
  expect([await store.list(), await store.ownedScopeKeys("s")]).toEqual([[], []]);
});

const nested = (depth) => JSON.parse(`${"[".repeat(depth)}${"]".repeat(depth)}`);
const withMessage = (fields) => ({ ...message(2), message: { ...message(2).message, ...fields } });

it.each([
  [
    "the branch entry at seq 2 refers to a later entry",
    { type: "branch", toSeq: 2, abandoned: [], pins: [] },
  ],
  ["the undo entry at seq 2 refers to a later entry", { type: "undo", targetSeq: 9 }],
  ["the compaction entry at seq 2 refers to a later entry", { ...rotation(2), firstKeptSeq: 3 }],
  ["nested deeper than 200 levels", withMessage({ extra: nested(201) })],
  ["over the limit of 33554432 characters", withMessage({ content: "x".repeat(2 ** 25) })],
])("refuses an entry that no host writes: %s", async (cause, fields) => {
  const source = text.replace(JSON.stringify(message(2)), JSON.stringify({ ...message(2), ...fields }));
  await expect(importSession(memoryStore(), source)).rejects.toThrow(new RegExp(`^Line 3 .*${cause}`));
});

it("imports under another key, and leaves the scope rows of other sessions alone", async () => {
  const store = memoryStore();
  await store.scopeState("user").write("other", [{ key: "k", value: "theirs" }]);
  await importSession(store, text, { sessionKey: "copy" });
  expect(await store.open("copy").read()).toEqual(entries);
  expect(await store.scopeState("user").get("k")).toBe("theirs");
});

it("refuses to export an unknown session, and frees one whose export is abandoned", async () => {
  await expectCode(exportSession(origin, "unknown").next(), "SESSION_NOT_FOUND");
  const lines = exportSession(origin, "s");
  await lines.next();
  await expectCode(origin.open("s").acquire({ waitMs: 0 }), "SESSION_BUSY");
  await lines.return();
  await (await origin.open("s").acquire({ waitMs: 0 })).release();
});
