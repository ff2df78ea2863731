import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const root = fileURLToPath(new URL(".", import.meta.url));
const tests = "{packages,engines}/*/test/**";

const SLOW =
  /(openclaw\/test\/\w+|agents|apps|local-model|llama|tarballs|git-install|speed)\.integration|(kit|simulation)\.test/;

/** With no timings from an earlier run, vitest goes by file size, and a slow test would end up running alone. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((one, other) => isSlow(other) - isSlow(one));
  }
}

export default defineConfig({
  plugins: [
    {
      // A module that is imported as `file.ts?ai-5` gets that version in the place of `ai`.
      name: "ai-versions",
      enforce: "pre",
      resolveId(id, importer) {
        const version = importer?.split("?")[1];
        return id === "ai" && version ? this.resolve(version, `${root}packages/test/package.json`) : null;
      },
    },
  ],
  // Tests import packages by name and get their source.
  resolve: {
    alias: [
      { find: /^@ctxengine\/test\//, replacement: `${root}packages/test/` },
      { find: /^@ctxengine\/engine-([\w-]+)$/, replacement: `${root}engines/$1/src/index.ts` },
      { find: /^@ctxengine\/engine-([\w-]+)\/([\w-]+)$/, replacement: `${root}engines/$1/src/$2.ts` },
      { find: /^@ctxengine\/([\w-]+)$/, replacement: `${root}packages/$1/src/index.ts` },
      { find: /^@ctxengine\/([\w-]+)\/([\w/-]+)/, replacement: `${root}packages/$1/src/$2.ts` },
    ],
  },
  test: {
    expect: { poll: { timeout: 30_000 } },
    // Set here, since `--maxWorkers` does not override a project's own.
    maxWorkers: 2,
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: [`${tests}/*.test.ts`],
          exclude: ["**/node_modules/**", `${tests}/*.integration.test.ts`],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: "integration",
          include: [`${tests}/*.integration.test.ts`],
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
