import { AsyncLocalStorage } from "node:async_hooks";
import { join } from "node:path";

/** The variables that lead to a real OpenClaw's files, also under its former names. */
const REAL_STATE =
  /^((OPENCLAW|CLAWDBOT|MOLTBOT)_(\w+_)?(DIR|PATH|FILE|HOME|PROFILE|WORKSPACE)|PI_CODING_AGENT_DIR)$/i;
const CURRENT = Symbol.for("ctxengine.openclaw.environment");

type Environment = NodeJS.ProcessEnv;

/** Makes `process.env` answer by the code that asks. Code outside a plugin's calls gets the real object. */
function install(): AsyncLocalStorage<Environment | undefined> {
  const current = new AsyncLocalStorage<Environment | undefined>();
  let real = process.env;
  Object.defineProperty(process, "env", {
    configurable: true,
    enumerable: true,
    get: () => current.getStore() ?? real,
    set(given: Environment) {
      if (!current.getStore()) real = given;
    },
  });
  return current;
}

/** Gives a function that runs work, and all that it starts, with OpenClaw's variables pointing at `stateDir`. */
export function environmentFor(stateDir: string): <Result>(work: () => Result) => Result {
  const shared = process as { [CURRENT]?: ReturnType<typeof install> };
  const current = (shared[CURRENT] ??= install());
  const own: Environment = {
    OPENCLAW_STATE_DIR: stateDir,
    OPENCLAW_HOME: stateDir,
    OPENCLAW_CONFIG_PATH: join(stateDir, "openclaw.json"),
  };
  const real = (): Environment => current.run(undefined, () => process.env);
  const holderOf = (key: string | symbol): Environment =>
    typeof key === "string" && REAL_STATE.test(key) ? own : real();
  const view = new Proxy(own, {
    get: (_, key): unknown => Reflect.get(holderOf(key), key),
    set: (_, key, value) => Reflect.set(holderOf(key), key, value),
    has: (_, key) => key in holderOf(key),
    deleteProperty: (_, key) => Reflect.deleteProperty(holderOf(key), key),
    ownKeys: () => [...Object.keys(real()).filter((key) => !REAL_STATE.test(key)), ...Object.keys(own)],
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(holderOf(key), key),
  });
  return (work) => current.run(view, work);
}
