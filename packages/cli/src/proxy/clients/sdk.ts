import { join } from "node:path";
import { parseEnv } from "node:util";
import {
  ANTHROPIC,
  type Env,
  foldersUpFrom,
  type Invocation,
  OPENAI,
  type Plan,
  readSettings,
  requireUpstream,
  type Route,
} from "./client.js";

/** The variables in which the SDKs, LiteLLM and LangChain look for each provider, with the SDK's own first. */
export const PROVIDERS = [
  { usual: ANTHROPIC, variables: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"] },
  { usual: OPENAI, variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"] },
] as const;
/** Other addresses of APIs that the proxy reads. They have no default. */
const MORE_VARIABLES = ["ANTHROPIC_VERTEX_BASE_URL", "AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"];
const UNCOVERED_VARIABLES = [
  "ANTHROPIC_BEDROCK_BASE_URL",
  "AWS_BEARER_TOKEN_BEDROCK",
  "GEMINI_API_KEY",
  "GOOGLE_GEMINI_BASE_URL",
  "OLLAMA_API_BASE",
  "OPENAI_HOST",
  "OPENROUTER_API_KEY",
];

/** Routes those of the variables that are set, each to where it pointed. */
export async function routeVariables(env: Env, names: readonly string[], route: Route): Promise<Env> {
  const routed: Env = {};
  for (const name of names) if (env[name]) routed[name] = await route(env[name]);
  return routed;
}

export function uncoveredIn(env: Env): string[] {
  const names = UNCOVERED_VARIABLES.filter((name) => env[name]);
  return names.length > 0 ? [`requests that use ${names.join(" or ")}`] : [];
}

/** Any other program, which is taken to read the SDKs' variables. */
export function sdk(invocation: Invocation): Plan {
  const { env, args, upstream } = invocation;
  const addresses = { ...env };
  const files = foldersUpFrom(process.cwd()).flatMap((folder) =>
    [".env", ".env.local"].map((name) => join(folder, name)),
  );
  for (const { usual, variables } of PROVIDERS) {
    // Our variable would override one that the user has under another name, or in a file that dotenv loads.
    const isSet = variables.some((name) => env[name]);
    for (const file of isSet ? [] : files) {
      const name = variables.find((each) => readSettings<Env>(file, parseEnv)[each]);
      if (name) requireUpstream(invocation, `${file} sets ${name}, and it may or may not read that file`);
    }
    if (!isSet || upstream) addresses[variables[0]] ||= usual;
  }
  const names = [...PROVIDERS.flatMap(({ variables }) => variables), ...(upstream ? [] : MORE_VARIABLES)];
  return {
    notCovered: uncoveredIn(env),
    launch: async (route) => ({ args, env: await routeVariables(addresses, names, route) }),
  };
}
