import type { Rules } from "@ctxengine/plugin-sdk/internal";
import { recordOf, stringOf } from "../codec/json.js";

/** What messages can set, by the names in `Rules.sets`. The newest setter of each name outlasts a cut. */
export const SETTING = {
  /** A compaction by the provider, which is all that is left of what came before it. */
  compaction: "compaction",
  /** The work that a subagent was given, where that comes in no message of a user's. */
  task: "task",
  /** A field of the request's configuration, such as `reasoning.effort`. */
  option: (field: string): string => `option:${field}`,
  /** Whether the model is offered a tool. */
  offered: (tool: unknown): string => `offered:${stringOf(tool)}`,
  /** The model has been shown the definition of a deferred tool. */
  loaded: (tool: unknown): string => `loaded:${stringOf(tool)}`,
};

export function setting(names: string[]): Rules | undefined {
  return names.length > 0 ? { sets: names } : undefined;
}

/** The options that a configuration such as `{ effort: "max" }` sets. */
export function optionsIn(configuration: unknown, prefix = ""): string[] {
  return Object.entries(recordOf(configuration)).flatMap(([field, value]) =>
    value == null ? [] : SETTING.option(prefix + field),
  );
}

/** The tools that a list of OpenAI's definitions loads, those in namespaces too. */
export function loadedBy(tools: unknown, namespace = ""): string[] {
  return [tools ?? []].flat().flatMap((tool) => {
    const { type, name = type, server_label: server = name, tools: members } = recordOf(tool);
    const id = namespace + stringOf(typeof tool === "string" ? tool : server);
    return type === "namespace" ? loadedBy(members, `${id}.`) : SETTING.loaded(id);
  });
}
