import type { Options } from "tsup";
import { packageBuild } from "../../tsup.base.js";
import * as vocabulary from "./src/tokens/o200k/spellings.js";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** As an array of 200,000 items, the vocabulary is slow to load and to bundle. */
const packedVocabulary: Plugin = {
  name: "packed-vocabulary",
  setup: (build) =>
    build.onLoad({ filter: /o200k.spellings\.ts$/ }, () => ({
      contents: [
        "/*! The o200k_base vocabulary, (c) OpenAI, from gpt-tokenizer. Both are under the MIT licence. */",
        ...Object.entries(vocabulary).map(
          ([name, bytes]) => `export const ${name} = Buffer.from("${bytes.toString("base64")}", "base64");`,
        ),
      ].join("\n"),
    })),
};

/** The worker is handed the vocabulary, so that the package holds it once. */
const handedVocabulary: Plugin = {
  name: "handed-vocabulary",
  setup: (build) =>
    build.onLoad({ filter: /o200k.spellings\.ts$/ }, () => ({
      contents: 'export const { lengths, spellings } = require("node:worker_threads").workerData;',
    })),
};

const workerAsText: Plugin = {
  name: "worker-as-text",
  setup: (build) =>
    build.onLoad({ filter: /worker.script\.ts$/ }, async () => {
      const { outputFiles } = await build.esbuild.build({
        entryPoints: ["src/compaction/worker/main.ts"],
        bundle: true,
        platform: "node",
        target: "node20",
        write: false,
        // From the SDK's source, so that its schemas and their library stay out.
        tsconfig: "../../tsconfig.json",
        plugins: [handedVocabulary],
      });
      return { contents: `export const script = ${JSON.stringify(outputFiles[0]!.text)};` };
    }),
};

export default packageBuild({
  entry: { index: "src/index.ts" },
  esbuildPlugins: [packedVocabulary, workerAsText],
});
