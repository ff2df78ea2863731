function engine(id: string): string {
  return `import {
  type AgentMessage,
  commitOnce,
  type ContextEngine,
  defineEnginePlugin,
  DURABLE_TURNS,
  hostServices,
} from "@ctxengine/plugin-sdk";
import { z } from "zod";

const ID = "${id}";

const configSchema = z.strictObject({
  keepShare: z.number().gt(0).lt(1).default(0.5).describe("The share of the history that a compaction keeps."),
});

function sizeOf(messages: AgentMessage[]): number {
  const services = hostServices();
  return messages.reduce((total, message) => total + services.countMessage(message), 0);
}

/** The policy: keep the newest messages that fit in \`room\`, and never part a result from its call. */
function firstToKeep(messages: AgentMessage[], room: number): number {
  let first = messages.findLastIndex(({ role }) => role !== "toolResult");
  let size = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    size += sizeOf([messages[index]]);
    if (size > room) break;
    if (messages[index].role !== "toolResult") first = index;
  }
  return first;
}

function createEngine({ keepShare }: z.output<typeof configSchema>): ContextEngine {
  return {
    info: { id: ID, name: ID, ownsCompaction: true, transcriptSemantics: DURABLE_TURNS },

    // With durable turns, messages arrive by commitTurn.
    async ingest() {
      return { ingested: false };
    },

    // Pass what you keep of a turn as a third argument. It is stored with the key, all or nothing.
    async commitTurn({ advancementKey }) {
      return commitOnce(hostServices().storage, advancementKey);
    },

    // Runs before every model call, with the messages since the last compaction.
    async assemble({ messages, tokenBudget = Infinity }) {
      const estimatedTokens = sizeOf(messages);
      if (estimatedTokens > tokenBudget) hostServices().requestCompaction({ urgent: true });
      return { messages, estimatedTokens };
    },

    // The host stores the cut, and keeps the originals. Add a \`summary\` to stand for what goes.
    async compact({ messages = [], tokenBudget = Infinity }) {
      const tokensBefore = sizeOf(messages);
      const first = firstToKeep(messages, Math.min(tokenBudget, tokensBefore) * keepShare);
      if (first <= 0) return { ok: true, compacted: false, reason: "Nothing is old enough to drop." };
      const tokensAfter = sizeOf(messages.slice(first));
      return { ok: true, compacted: true, result: { tokensBefore, tokensAfter, firstKeptEntryId: messages[first].id } };
    },
  };
}

export default defineEnginePlugin({ id: ID, name: ID, configSchema, createEngine });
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

A context engine. It drops the oldest messages, in large steps, when the history outgrows its budget.

\`\`\`ts
import { createContextHost } from "@ctxengine/core";
import engine from "${name}";

const host = createContextHost({ engine, engineConfig: { keepShare: 0.5 } });
\`\`\`

| Command | What it does |
| --- | --- |
| \`npm test\` | Runs the conformance kit on \`src/index.ts\` |
| \`npm run build\` | Writes \`dist/\` and \`openclaw.plugin.json\` |
| \`ctxengine replay FILE --engine .\` | Plays a transcript through the built engine |
| \`npm pack\`, then \`openclaw plugins install ./*.tgz\` | Installs it in OpenClaw |
`;
}

/** The files that the author goes on to edit. */
export function sourceFiles(name: string, id: string): Record<string, string> {
  return { "src/index.ts": engine(id), "test/engine.test.ts": test(id), "README.md": readme(name) };
}
