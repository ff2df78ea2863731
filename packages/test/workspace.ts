import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export const ROOT = join(import.meta.dirname, "../..");

export const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/** Paths from the root of the files under `folder` that end in `extension`. */
export function filesIn(folder, extension) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith(extension))
    .map((file) => join(folder, file))
    .toSorted();
}

export const PUBLISHED = ["packages", "engines"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => join(parent, name)))
  .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
  .map((folder) => ({ folder, manifest: JSON.parse(read(folder, "package.json")) }))
  // The package named ctxengine is only a bundle of these.
  .filter(({ manifest }) => !manifest.private && manifest.name.startsWith("@ctxengine/"))
  .map((each) => ({ ...each, name: each.manifest.name.replace("@ctxengine/", "") }));

export const PAGES = [
  "README.md",
  ...filesIn("docs", ".md"),
  ...PUBLISHED.map(({ folder }) => join(folder, "README.md")),
];

/** The page's blocks that are fenced as "ts run". */
export function examplesOf(page) {
  return Array.from(read(page).matchAll(/^```ts run\n(.*?)^```/gms), ([, code]) => code);
}

/** Runs a command as a user's shell would, without what the package manager that runs the tests has set. */
export async function run(cwd, command, ...args) {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache))|pnpm_|NODE_PATH)/.test(name),
  );
  const env = { ...Object.fromEntries(own), NO_COLOR: "1" };
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}
