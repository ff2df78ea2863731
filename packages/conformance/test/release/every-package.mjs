import { contextTools } from "@ctxengine/adapters/ai-sdk";
import { createContextHost, lookUpModel, runCompactionPlanningWorker } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import workingSet from "@ctxengine/engine-working-set";

const PDF = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Count 3 /Kids [3 0 R 4 0 R 5 0 R]>> endobj
${[3, 4, 5].map((id) => `${id} 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 9 9]>> endobj`).join("\n")}
trailer <</Root 1 0 R>>
%%EOF`;

/** Ten seconds of silence, with a byte for each of 8,000 samples a second. */
function wav() {
  const head = Buffer.from("RIFF....WAVEfmt ....................data....");
  for (const [at, value] of [
    [4, 80_036],
    [16, 16],
    [20, 0x10001],
    [24, 8_000],
    [28, 8_000],
    [32, 0x80001],
    [40, 80_000],
  ])
    head.writeUInt32LE(value, at);
  return Buffer.concat([head, Buffer.alloc(80_000)]);
}

async function promptOf(messages, options) {
  const host = createContextHost({ tokenBudget: 20_000, strict: true, ...options });
  const session = await host.session("chat");
  await session.append(messages);
  await contextTools(session);
  const prompt = await session.assemble();
  await host.dispose();
  return prompt;
}

async function tokensOf(type, mimeType, bytes) {
  const content = [{ type, mimeType, data: bytes.toString("base64") }];
  return (await promptOf({ role: "user", content })).report.breakdown.messages;
}

/** Uses each part that a bundler could leave behind: the engines, the worker, and what is imported on demand. */
export async function useEveryPackage() {
  const engines = [];
  for (const engine of [rag, rollingWindow, summarizing, workingSet])
    engines.push((await promptOf({ role: "user", content: "Hello" }, { engine })).engine);

  const long = Array.from({ length: 401 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Parcel ${index} left the depot on time. `.repeat(100),
  }));
  const { compactions, degraded } = (await promptOf(long)).report;
  const planning = await runCompactionPlanningWorker({ messages: long.slice(0, 3), sliceTokens: 1_000 });
  return {
    engines,
    worker: { slices: planning.slices.length, failure: planning.fallbackReason ?? null },
    compaction: { degraded, statuses: compactions.map(({ status }) => status) },
    knowsModel: (await lookUpModel("gpt-4o"))?.contextWindow,
    pdf: await tokensOf("file", "application/pdf", Buffer.from(PDF)),
    audio: await tokensOf("audio", "audio/wav", wav()),
  };
}
