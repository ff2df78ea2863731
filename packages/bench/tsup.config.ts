import { packageBuild } from "../../tsup.base.js";

export default packageBuild({
  entry: {
    index: "src/index.ts",
    eval: "src/eval/main.ts",
    speed: "src/speed/main.ts",
    "speed-worker": "src/speed/worker-main.ts",
  },
});
