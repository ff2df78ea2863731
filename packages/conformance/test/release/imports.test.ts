import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { filesIn, PUBLISHED, read, ROOT } from "@ctxengine/test/workspace";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";

const MAY_IMPORT = {
  "plugin-sdk": [],
  "legacy-engine": ["plugin-sdk"],
  core: ["plugin-sdk", "legacy-engine"],
  "engine-rolling-window": ["plugin-sdk"],
  "engine-summarizing": ["plugin-sdk"],
  "engine-rag": ["plugin-sdk"],
  "engine-working-set": ["plugin-sdk"],
  formats: ["plugin-sdk"],
  adapters: ["plugin-sdk", "core", "formats"],
  "store-postgres": ["plugin-sdk", "core"],
  openclaw: ["plugin-sdk", "core"],
  proxy: ["plugin-sdk", "core", "formats", "adapters", "engine-working-set"],
  conformance: ["plugin-sdk", "core"],
  cli: PUBLISHED.map(({ name }) => name),
};

async function builtImports(folder) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: filesIn(`${folder}/dist`, ".js"),
    bundle: true,
    external: ["*"],
    format: "esm",
    platform: "node",
    outdir: "unwritten",
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  return Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => path))
    .filter((path) => !/^[.#]/.test(path) && !isBuiltin(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
}

describe.each(PUBLISHED)("$name", ({ name, folder, manifest }) => {
  it("imports only the packages below it", () => {
    const allowed = [name, ...MAY_IMPORT[name]];
    const strays = filesIn(`${folder}/src`, ".ts").flatMap((file) =>
      Array.from(read(file).matchAll(/(?:from |import\()"@ctxengine\/([\w-]+)/g), ([, imported]) => imported)
        .filter((imported) => !allowed.includes(imported))
        .map((imported) => `${file}: ${imported}`),
    );
    expect(strays).toEqual([]);
  });

  it.runIf(folder.startsWith("engines"))("uses only the SDK's public entry, as anyone's engine must", () => {
    const inner = filesIn(`${folder}/src`, ".ts").filter((file) => /plugin-sdk\//.test(read(file)));
    expect(inner).toEqual([]);
  });

  it("declares what its built files import", async () => {
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    const allowed = folder.startsWith("engines")
      ? declared.filter((each) => !each.startsWith("@ctxengine/"))
      : declared;
    expect((await builtImports(folder)).filter((imported) => !allowed.includes(imported))).toEqual([]);
  });
});

/** A folder imports only from the layers before its own. Files beside the folders are in "." */
const LAYERS = {
  core: [
    ["."],
    ["events", "store", "tokens"],
    ["history", "plugins"],
    ["guard"],
    ["compaction", "overflow"],
    ["calls"],
    ["engines"],
    ["session"],
    ["host"],
  ],
  "plugin-sdk": [
    ["contract"],
    ["helpers"],
    ["guard", "hosting", "summarize"],
    ["runtime"],
    ["standalone"],
    ["plugin"],
    ["window"],
    ["."],
  ],
};

it.each(Object.entries(LAYERS))("the folders of %s import one way", (name, layers) => {
  const source = `packages/${name}/src`;
  const folderOf = (file) => /^([^/]+)\//.exec(file.split(`${source}/`)[1])?.[1] ?? ".";
  const rank = (file) => layers.findIndex((layer) => layer.includes(folderOf(file)));
  const files = filesIn(source, ".ts").filter((file) => !file.endsWith(`${source}/index.ts`));
  expect(files.filter((file) => rank(file) < 0)).toEqual([]);
  const upward = files.flatMap((file) =>
    Array.from(read(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, path]) =>
      posix.join(file, "..", path),
    )
      .filter((target) => folderOf(target) !== folderOf(file) && rank(target) >= rank(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

/** Modules that tests in other packages need, and that are not worth publishing. */
const INTERNALS = [
  "@ctxengine/cli/program",
  "@ctxengine/conformance/providers/api",
  "@ctxengine/conformance/providers/handler",
  "@ctxengine/conformance/store-suite/support",
  "@ctxengine/core/compaction/native",
];

it("tests reach another package only by its name, and at an entry that it exports", () => {
  const entries = PUBLISHED.flatMap(({ manifest }) =>
    Object.keys(manifest.exports).map((path) => manifest.name + path.slice(1)),
  );
  const allowed = [...entries, ...INTERNALS, "@ctxengine/bench"];
  const packageOf = (file) => file.split("/").slice(0, 2).join("/");
  const isAllowed = (file, path) =>
    path.startsWith(".")
      ? packageOf(posix.join(file, "..", path)) === packageOf(file)
      : path.startsWith("@ctxengine/test/") || allowed.includes(path);
  const files = globSync(["{packages,engines}/*/test/**/*.{ts,mjs}", "packages/test/**/*.{ts,mjs}"], {
    cwd: ROOT,
    ignore: "**/node_modules/**",
  });
  expect(files).toContain("packages/test/long.ts");
  const strays = files.flatMap((file) =>
    Array.from(read(file).matchAll(/(?:from |import\(?\s?)"((?:\.|@ctxengine\/)[^"?]+)/g), ([, path]) => path)
      .filter((path) => !isAllowed(file, path))
      .map((path) => `${file} imports ${path}`),
  );
  expect(strays).toEqual([]);
});
