import { packageBuild } from "../../tsup.base.js";

export default packageBuild({
  entry: ["ai-sdk", "anthropic", "langchain", "openai", "openai-agents"].map((name) => `src/${name}.ts`),
});
