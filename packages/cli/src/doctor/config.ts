import { loadHostConfig } from "@ctxengine/core";
import { DEFAULT_REPLAY_BUDGET } from "../arguments.js";
import { BUILT_IN_ENGINES, engineIdOf } from "../host/load-engine.js";
import { engineOf, loadPluginsOf, type Setup } from "../host/setup.js";
import { createSharedCounter } from "../measure/calls.js";
import { describeError } from "../output/errors.js";
import { replayEngine } from "../replay/engine.js";
import { sampleTranscript } from "../replay/sample/index.js";
import { identify } from "../transcripts/identify.js";
import type { Finding } from "./finding.js";

/** Each check depends on the one before it, so the first failure ends them. */
export async function* examineConfig(
  path: string | undefined,
  engine: string | undefined,
): AsyncGenerator<Finding> {
  let subject: Finding["subject"] = "config";
  try {
    const setup: Setup = { plugins: [] };
    if (path !== undefined) {
      setup.config = await loadHostConfig(path);
      yield { status: "ok", subject, message: `${path} is valid.` };
      subject = "plugin";
      setup.plugins = await loadPluginsOf(setup.config, path);
      yield* examinePlugins(setup);
    }
    subject = "engine";
    yield* tryEngine(setup, engine);
  } catch (error) {
    yield { status: "problem", subject, message: describeError(error) };
  }
}

function* examinePlugins({ config, plugins }: Setup): Generator<Finding> {
  for (const { id } of plugins) yield { status: "ok", subject: "plugin", message: `${id} loads.` };
  const known = new Set([...BUILT_IN_ENGINES, ...plugins.map(({ id }) => id)]);
  for (const id of Object.keys(config?.plugins?.entries ?? {})) {
    if (known.has(id)) continue;
    const message = `plugins.entries.${id} is for no plugin that the config loads.`;
    yield { status: "warning", subject: "plugin", message };
  }
}

/** The sample conversation takes an engine through delivery, assembly and compaction. */
async function* tryEngine(setup: Setup, spec: string | undefined): AsyncGenerator<Finding> {
  const engine =
    spec === undefined
      ? (setup.config?.plugins?.slots?.contextEngine ?? "legacy")
      : await engineOf(setup, spec);
  const conversations = sampleTranscript().conversations.map(identify);
  const counter = createSharedCounter();
  const { prompts, compactions, fallbacks, quarantined, warnings } = await replayEngine(conversations, {
    engine,
    setup,
    budget: DEFAULT_REPLAY_BUDGET,
    counter,
  });

  const subject = "engine";
  for (const { engineId, operation, reason } of quarantined) {
    yield { status: "problem", subject, message: `${engineId} is quarantined in ${operation}: ${reason}` };
  }
  if (quarantined.length > 0) return;
  const id = engineIdOf(engine);
  yield fallbacks > 0
    ? {
        status: "problem",
        subject,
        message: `legacy made ${fallbacks} of ${prompts} prompts in place of ${id}.`,
      }
    : {
        status: "ok",
        subject,
        message: `${id} served a trial conversation (prompts: ${prompts}, compactions: ${compactions}).`,
      };
  for (const message of warnings) yield { status: "warning", subject, message };
}
