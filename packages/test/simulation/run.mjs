// Runs main.ts from a bundle of the sources as they are now, so that a rebuild does not disturb a long run.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const folder = await mkdtemp(join(tmpdir(), "ctxengine-simulation-"));
const outfile = join(folder, "main.mjs");
try {
  await build({
    entryPoints: [fileURLToPath(new URL("main.ts", import.meta.url))],
    tsconfig: fileURLToPath(new URL("../../../tsconfig.json", import.meta.url)),
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    bundle: true,
    platform: "node",
    format: "esm",
    logLevel: "error",
    outfile,
  });
  await import(pathToFileURL(outfile).href);
} finally {
  await rm(folder, { recursive: true });
}
