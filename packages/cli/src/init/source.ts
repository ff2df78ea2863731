function engine(id: string): string {
  return `import { type Stage, toolCallsOf, windowEngine } from "@ctxengine/plugin-sdk";

/** Tells the model which files it used in the messages that have left the window. */
export function stage(): Stage<string[]> {
  return {
    id: "${id}",
    reserve: (budget) => budget * 0.05,
    onCut(evicted, previous) {
      const calls = evicted.flatMap(toolCallsOf);
      const paths = calls.map((call) => call.arguments.path ?? call.arguments.file_path);
      const used = paths.filter((path) => typeof path === "string").reverse();
      const state = [...new Set([...used, ...(previous?.state ?? [])])].slice(0, 40);
      return state.length > 0 ? { text: \`Files used earlier: \${state.join(", ")}\`, state } : undefined;
    },
  };
}

export default windowEngine({ id: "${id}", stages: [stage()] });
`;
}

function test(id: string): string {
  return `import { describeEngine } from "@ctxengine/conformance/vitest";
import plugin from "../src/index.js";

describeEngine("${id}", plugin);
`;
}

function readme(name: string): string {
  return `# ${name}

A context engine of one stage. When old messages leave the window, it tells the model which files they used.

\`\`\`ts
import { createContextHost } from "@ctxengine/core";
import engine from "${name}";

const host = createContextHost({ engine });
\`\`\`

| Command | What it does |
| --- | --- |
| \`npm test\` | Runs the conformance kit on \`src/index.ts\` |
| \`npm run build\` | Writes \`dist/\` and \`openclaw.plugin.json\` |
| \`ctxengine replay FILE --engine .\` | Plays a transcript through the built engine |
| \`ctxengine replay FILE --engine summarizing+.\` | The same, combined with another engine |

To install it in OpenClaw 2026.9, which also selects it:

\`\`\`sh
npm pack
openclaw plugins install ./*.tgz --force --accept-capabilities
\`\`\`
`;
}

/** The files that the author goes on to edit. */
export function sourceFiles(name: string, id: string): Record<string, string> {
  return { "src/index.ts": engine(id), "test/engine.test.ts": test(id), "README.md": readme(name) };
}
