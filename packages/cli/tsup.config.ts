import { packageBuild } from "../../tsup.base.js";

export default packageBuild({ entry: { bin: "src/bin.ts" } });
