// Bundles the built command and all that it imports into `dist`, in the working directory.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const cli = join(import.meta.dirname, "../cli");

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["bin", "background", "pi-extension"].map((name) => join(cli, "dist", `${name}.js`)),
  outdir: "dist",
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  format: "esm",
  platform: "node",
  target: "node20",
  tsconfigRaw: {},
  external: ["@huggingface/transformers", "pg-native"],
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
  define: { __dirname: "import.meta.dirname" },
  metafile: true,
  logLevel: "error",
});
const wasm = "node-sqlite3-wasm.wasm";
copyFileSync(join(cli, "node_modules/node-sqlite3-wasm/dist", wasm), join("dist", wasm));

const libraries = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = Array.from(libraries, (folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8")),
  ];
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.flat().join("\n\n"));
