import { packageBuild } from "../../tsup.base.js";

export default packageBuild({
  entry: {
    index: "src/index.ts",
    cost: "src/cost.ts",
    host: "src/host.ts",
    internal: "src/internal.ts",
    manifest: "src/manifest.ts",
  },
});
