import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@ctxengine/test/files";
import { NEWER, releaseFolder } from "@ctxengine/test/openclaw/openclaw";
import { expect, it } from "vitest";

const ROOT = join(import.meta.dirname, "../../..");

const SOURCE = `
import { createContextHost } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import { type ContextEngine, registerContextEngine } from "@ctxengine/plugin-sdk";
import type { HarnessContextEngine as TheirEngine } from "openclaw/plugin-sdk/agent-harness-runtime";
import type { OpenClawPluginApi, OpenClawPluginDefinition } from "openclaw/plugin-sdk/plugin-entry";

declare const ours: ContextEngine;
declare const theirs: TheirEngine;
declare const api: OpenClawPluginApi;

ours satisfies TheirEngine;
[rag, rollingWindow, summarizing] satisfies OpenClawPluginDefinition[];
api.registerContextEngine("ours", () => ours);

registerContextEngine("theirs", () => theirs);
createContextHost({ engine: { id: "theirs", register: (host) => host.registerContextEngine("theirs", () => theirs) } });

// Methods are compared loosely, so this compares them as functions: ours take all that OpenClaw passes.
type Strict<Engine> = { [Key in keyof Engine]: NonNullable<Engine[Key]> extends (params: infer Params) => infer Result ? (params: Params) => Result : Engine[Key] };
declare const strictlyOurs: Strict<ContextEngine>;
strictlyOurs satisfies Strict<TheirEngine>;

// @ts-expect-error It would compile if their type had not been found.
({ ...ours, assemble: async () => ({ messages: [{ role: "system" }], estimatedTokens: 0 }) }) satisfies TheirEngine;
`;

it("our engines and OpenClaw's have one type", () => {
  const compilerOptions = { typeRoots: [join(ROOT, "node_modules/@types")], declaration: false };
  const folder = tempFolder({
    "check.mts": SOURCE,
    "tsconfig.json": {
      extends: join(ROOT, "tsconfig.json"),
      compilerOptions,
      include: ["check.mts"],
    },
  });
  symlinkSync(join(releaseFolder(NEWER), "node_modules"), join(folder, "node_modules"));
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", folder], {
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
