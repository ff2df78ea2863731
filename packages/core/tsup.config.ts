import { packageBuild } from "../../tsup.base.js";

export default packageBuild({
  entry: { index: "src/index.ts", "plan-worker": "src/compaction/plan-worker.ts" },
});
