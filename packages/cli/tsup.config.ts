import { build, type Plugin } from "esbuild";
import { packageBuild } from "../../tsup.base.js";

/** Bundles the inspector's page for the browser, and hands it to the command as two strings. */
const inspectorPage: Plugin = {
  name: "inspector-page",
  setup(cli) {
    cli.onResolve({ filter: /^ctxengine:inspector-page$/ }, () => ({ path: "page", namespace: "inspector" }));
    cli.onLoad({ filter: /./, namespace: "inspector" }, async () => {
      const { outputFiles } = await build({
        entryPoints: ["inspector-page/src/main.tsx", "inspector-page/src/style.css"],
        tsconfig: "inspector-page/tsconfig.json",
        // The page uses one pure helper of the SDK; the modules that need Node are shaken out.
        external: ["node:*", "openclaw/*"],
        bundle: true,
        minify: true,
        target: "es2022",
        outdir: "page",
        write: false,
      });
      const [script, style] = [".js", ".css"].map(
        (end) => outputFiles.find(({ path }) => path.endsWith(end))?.text,
      );
      return { contents: JSON.stringify({ script, style }), loader: "json" };
    });
  },
};

export default packageBuild({
  entry: {
    bin: "src/bin.ts",
    measure: "src/measure.ts",
    background: "src/proxy/background/main.ts",
    "pi-extension": "src/proxy/clients/pi-extension.ts",
  },
  esbuildPlugins: [inspectorPage],
});
