import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { ContextEngineFactory } from "./contract/engine.js";
import type { EnginePlugin } from "./plugin/define-plugin.js";

interface Contracts {
  tools?: string[];
  agentToolResultMiddleware?: string[];
}

export interface OpenClawManifest {
  id: string;
  name?: string;
  description?: string;
  kind: "context-engine";
  activation: { onStartup: true };
  contracts?: Contracts;
  configSchema: Record<string, unknown>;
}

const packageSchema = z.object({ openclaw: z.object({ extensions: z.tuple([z.string()], z.string()) }) });

/** What the plugin registers in OpenClaw, which refuses whatever the manifest does not declare. */
async function contractsOf(plugin: EnginePlugin, pluginConfig: Record<string, unknown>): Promise<Contracts> {
  const contracts: Contracts = {};
  let factory: ContextEngineFactory | undefined;
  const api = {
    id: plugin.id,
    config: {},
    pluginConfig,
    logger: console,
    registerContextEngine: (_id: string, registered: ContextEngineFactory) => (factory = registered),
    registerTool() {},
    registerTextTransforms() {},
    registerAgentToolResultMiddleware(_handle: unknown, { runtimes }: { runtimes: string[] }) {
      contracts.agentToolResultMiddleware = runtimes;
    },
  };
  plugin.register(api);
  const engine = await factory?.({});
  await engine?.dispose?.();
  if (engine?.tools?.length) contracts.tools = engine.tools.map(({ name }) => name);
  return contracts;
}

/** The plugin's `openclaw.plugin.json`. It declares the tools and hooks that the engine has under `config`. */
export async function openClawManifest(
  plugin: EnginePlugin,
  config: Record<string, unknown> = {},
): Promise<OpenClawManifest> {
  const { id, name, description, kind, engineConfigSchema } = plugin;
  const contracts = await contractsOf(plugin, config);
  // What JSON cannot say, such as a function, is left to the zod schema, which runs at registration.
  const { $schema: _, ...configSchema } = z.toJSONSchema(engineConfigSchema, {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
  return {
    id,
    name,
    description,
    kind,
    activation: { onStartup: true },
    ...(Object.keys(contracts).length > 0 && { contracts }),
    configSchema,
  };
}

/** Writes the manifest of the built package in `folder`, from the entry that `openclaw.extensions` names. */
export async function writeOpenClawManifest(folder = ".", config?: Record<string, unknown>): Promise<void> {
  const packageFile = resolve(folder, "package.json");
  const parsed = packageSchema.safeParse(JSON.parse(await readFile(packageFile, "utf8")));
  if (!parsed.success)
    throw new Error(`${packageFile} needs "openclaw": { "extensions": ["./dist/index.js"] }.`);

  const entry = resolve(folder, parsed.data.openclaw.extensions[0]);
  const { default: plugin } = (await import(pathToFileURL(entry).href)) as { default?: EnginePlugin };
  if (!plugin?.engineConfigSchema)
    throw new Error(`The default export of ${entry} must come from defineEnginePlugin.`);

  const manifest = await openClawManifest(plugin, config);
  await writeFile(resolve(folder, "openclaw.plugin.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
