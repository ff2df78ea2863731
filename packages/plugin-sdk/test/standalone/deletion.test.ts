import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { notingPlugin, OPENCLAW_API, register, tempFolder, turn } from "./fixtures.js";

it("removes its copy of a session that OpenClaw has deleted, and of no other", async () => {
  const [agentDir, hooks] = [tempFolder(), {}];
  const engine = register(notingPlugin().plugin, {
    ...OPENCLAW_API,
    on: (name, handler) => (hooks[name] = handler),
    runtime: { agent: { resolveAgentDir: () => agentDir } },
  })({ agentDir });
  for (const sessionId of ["deleted", "reset"]) {
    await engine.commitTurn({ sessionId, advancementKey: "1", messages: turn("one") });
    await hooks.session_end({ sessionId, reason: sessionId }, {});
  }
  expect(readdirSync(join(agentDir, "ctxengine", "noting"))).toEqual([expect.stringMatching(/^reset-/)]);
});
