import { ContextError } from "@ctxengine/core";
import { Ajv, type ErrorObject } from "ajv";
import type { PluginPackage } from "./locate.js";

type Config = Record<string, unknown>;

function describe({ instancePath, message, params }: ErrorObject, root: string): string {
  const key = typeof params.additionalProperty === "string" ? `.${params.additionalProperty}` : "";
  return `${root}${instancePath.replaceAll("/", ".")}${key}: ${message}`;
}

/** Checks a config against the manifest's schema, and returns a copy with the schema's defaults. */
export function createConfigReader({ manifest }: PluginPackage): (given: Config | undefined) => Config {
  const ajv = new Ajv({
    allErrors: true,
    useDefaults: true,
    strict: false,
    validateSchema: false,
    logger: false,
  });
  const validate = ajv.compile(manifest.configSchema);

  return (given = {}) => {
    const config = structuredClone(given);
    if (validate(config)) return config;
    const issues = validate.errors!.map((error) => describe(error, `plugins.entries.${manifest.id}.config`));
    throw new ContextError("CONFIG_INVALID", issues.join("; "));
  };
}
