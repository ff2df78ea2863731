// The repository's `prepare` script. `npm install git+…` cannot install a workspace, so this
// builds with pnpm and bundles the command into the root package's `dist`.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const root = realpathSync(join(import.meta.dirname, "../.."));

/**
 * Before npm packs its temporary clone, it runs `npm install` there. With `--global` that links the clone into
 * the global folder, so the package is then unpacked through the link, and deleted with the clone.
 */
function unlinkClone() {
  const lib = process.platform === "win32" ? "" : "lib";
  const installed = join(process.env.npm_config_global_prefix ?? "", lib, "node_modules/ctxengine");
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink() || realpathSync(installed) !== root)
    return;
  unlinkSync(installed);
  mkdirSync(installed);
}

async function build() {
  // With CI set, pnpm replaces npm's node_modules without asking. npm's own settings, such as
  // --global, must not reach the nested install.
  const env = {
    ...process.env,
    CI: "1",
    CTXENGINE_PREPARING: "1",
    npm_config_global: undefined,
    npm_config_prefix: undefined,
  };
  const run = (command) => execSync(command, { cwd: root, env, stdio: "inherit" });
  run('npx -y pnpm@12 install --filter "ctxengine..."');
  run("npx -y pnpm@12 build --filter=@ctxengine/cli");
  await import("./bundle.mjs");
}

// `npx pnpm` also reports npm as the user agent, so the script's runner decides.
if (process.env.npm_execpath?.endsWith("npm-cli.js") && !process.env.CTXENGINE_PREPARING) {
  // npm sets this for that first install, and runs this script once more to pack.
  if (process.env._PACOTE_NO_PREPARE_) unlinkClone();
  else await build();
}
