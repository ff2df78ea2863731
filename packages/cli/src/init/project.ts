import conformance from "../../../conformance/package.json" with { type: "json" };
import sdk from "../../../plugin-sdk/package.json" with { type: "json" };

const TSUP_CONFIG = `import { defineConfig } from "tsup";

// The SDK is inlined, so the built engine imports no @ctxengine package.
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  noExternal: [/^@ctxengine\\//],
});
`;

const TSCONFIG = {
  compilerOptions: {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: "src",
    outDir: "dist",
  },
  include: ["src"],
};

function json(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function packageJson(name: string, tarballs: Record<string, string> | undefined): object {
  return {
    name,
    version: "0.1.0",
    description: "A context engine for ctxengine and OpenClaw",
    type: "module",
    engines: sdk.engines,
    files: ["dist", "openclaw.plugin.json"],
    exports: {
      ".": { types: "./dist/index.d.ts", default: "./dist/index.js" },
      "./package.json": "./package.json",
    },
    openclaw: { extensions: ["./dist/index.js"] },
    scripts: {
      build: "tsup && tsc && ctxengine-manifest",
      prepack: "npm run build",
      test: "vitest run",
    },
    dependencies: { zod: sdk.dependencies.zod },
    devDependencies: {
      [conformance.name]: `^${conformance.version}`,
      [sdk.name]: `^${sdk.version}`,
      ...tarballs,
      "@types/node": "^20.19.0",
      tsup: "^8.5.0",
      typescript: "^7.1.0",
      vitest: "^4.1.0",
    },
  };
}

/** npm finds our packages' own dependencies among the project's tarballs; pnpm must be told. */
function pnpmSettings(tarballs: Record<string, string> = {}): string {
  const overrides = Object.entries(tarballs).map(([name, file]) => `  "${name}": ${JSON.stringify(file)}\n`);
  return `allowBuilds:\n  esbuild: false\n${overrides.length > 0 ? `\noverrides:\n${overrides.join("")}` : ""}`;
}

/** The files that install and build the package. */
export function projectFiles(
  name: string,
  tarballs: Record<string, string> | undefined,
): Record<string, string> {
  return {
    "package.json": json(packageJson(name, tarballs)),
    "pnpm-workspace.yaml": pnpmSettings(tarballs),
    "tsconfig.json": json(TSCONFIG),
    "tsup.config.ts": TSUP_CONFIG,
    ".gitignore": "node_modules\ndist\nopenclaw.plugin.json\n*.tgz\n",
  };
}
