import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import { registerCheck } from "../src/commands/check.js";

const folder = mkdtempSync(join(tmpdir(), "ctxengine-check-test-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

async function check(...args) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const program = new Command().exitOverride().configureOutput({ writeErr() {} });
  registerCheck(program);
  await program.parseAsync(["check", ...args], { from: "user" });
  return log.mock.calls.join("\n");
}

it("passes a built-in engine, and says why it skipped a case", async () => {
  const report = JSON.parse(await check("legacy", "--runs", "2", "--json"));
  expect(report).toMatchObject({ engine: "legacy", ok: true });
  expect(report.cases).toContainEqual(
    expect.objectContaining({ id: "commit", status: "skipped", reason: expect.any(String) }),
  );
  expect(process.exitCode).toBeUndefined();
});

it("fails a plugin file with the smallest conversation", async () => {
  const file = join(folder, "no-results.mjs");
  writeFileSync(
    file,
    `export default {
      id: "no-results",
      register: (api) => api.registerContextEngine("no-results", () => ({
        info: { id: "no-results", name: "No results" },
        ingest: async () => ({ ingested: false }),
        assemble: async ({ messages }) => ({ messages: messages.filter((m) => m.role !== "toolResult"), estimatedTokens: 0 }),
        compact: async () => ({ ok: true, compacted: false }),
      })),
    };`,
  );
  const output = await check(file, "--runs", "2");
  expect(output).toMatch(/failed +pairing/);
  expect(output).toContain("turn 1: user 1, tool results 1, reply 1");
  expect(process.exitCode).toBe(1);
});

it("refuses bad options and a missing plugin", async () => {
  await expect(check("legacy", "--runs", "0")).rejects.toThrow("a whole number from 1 ");
  await expect(check("legacy", "--engine-config", "{")).rejects.toThrow("Expected JSON");
  await expect(check("./nowhere.js")).rejects.toThrow("nowhere.js");
});
