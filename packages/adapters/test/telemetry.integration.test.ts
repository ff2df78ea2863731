import { OpenTelemetry } from "@ai-sdk/otel";
import { AI } from "@ctxengine/test/drivers/ai-versions";
import { metrics, SpanStatusCode } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { beforeEach, expect, it } from "vitest";
import { orderRecord, setUp } from "./fixtures.js";

class Reader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}
}

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
let reader;
beforeEach(() => {
  exporter.reset();
  metrics.disable();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [(reader = new Reader())] }));
});

const spansOf = (step) =>
  exporter.getFinishedSpans().filter(({ name }) => name.startsWith(`ctxengine.${step}`));
const parentOf = ({ parentSpanContext }) =>
  exporter.getFinishedSpans().find((span) => span.spanContext().spanId === parentSpanContext?.spanId);
const sizesOf = ({ attributes }) =>
  ["before", "after"].map((stage) => attributes[`ctxengine.tokens.${stage}`]);

async function pointsOf(name) {
  const [{ metrics: all }] = (await reader.collect()).resourceMetrics.scopeMetrics;
  return all.find(({ descriptor }) => descriptor.name === name).dataPoints;
}

function expectNoText() {
  const said = spansOf("").map(({ attributes, events, status }) => [attributes, events, status]);
  expect(JSON.stringify(said)).not.toMatch(/parcel|Please|SUMMARY/);
}

const messages = Array.from({ length: 41 }, (_, index) =>
  index % 2
    ? { role: "assistant", content: orderRecord(index) }
    : { role: "user", content: `Please say ${index}` },
);

it.each(
  [5, 6, 7].flatMap((major) => [
    [major, "generateText"],
    [major, "streamText"],
  ]),
)("traces an overflow under the span of ai %i (%s)", async (major, method) => {
  const { ai, adapter, model } = AI[major];
  const { provider, session, events } = await setUp({ provider: { window: 2_500 } });
  const integrations = major === 7 ? [new OpenTelemetry()] : undefined;
  const result = await ai[method]({
    model: adapter.withContext(model(provider, "chat"), session),
    messages,
    experimental_telemetry: { isEnabled: true, integrations },
  });
  await result.consumeStream?.();
  expect(await result.text).toBe("40");
  await expect.poll(() => parentOf(spansOf("assemble")[0])?.name).toMatch(/^(ai\..*\.do|chat )/);

  const [[first, second], [overflow], [compaction]] = ["assemble", "overflow", "compact"].map(spansOf);
  expect([overflow, compaction, second].map(parentOf)).toEqual([parentOf(first), overflow, overflow]);
  expect(first.attributes).toMatchObject({
    "gen_ai.operation.name": "ctxengine.assemble",
    "gen_ai.conversation.id": "chat",
    "gen_ai.request.model": "gpt-5",
    "ctxengine.engine": "legacy",
  });
  const [refused, taken] = events.filter(({ type }) => type === "prompt").map(({ tokens }) => tokens);
  const { tokensBefore, tokensAfter } = events.find(({ type }) => type === "compaction");
  expect([first, overflow, compaction].map(sizesOf)).toEqual([
    [refused, refused],
    [refused, taken],
    [tokensBefore, tokensAfter],
  ]);
  expect(taken).toBeLessThan(refused);
  expectNoText();

  const points = await pointsOf("ctxengine.context.tokens");
  const sums = points.filter(
    ({ attributes }) => attributes["gen_ai.operation.name"] === "ctxengine.overflow",
  );
  expect(sums.map(({ value }) => value.sum)).toEqual([refused, taken]);
  expect(JSON.stringify(points)).not.toContain("conversation.id");
});

it("traces a fallback and a failure without their errors' text", async () => {
  const broken = {
    info: { id: "broken", name: "Broken" },
    ingest: async () => ({ ingested: false }),
    compact: async () => ({ ok: true, compacted: false }),
    assemble: async ({ prompt }) => Promise.reject(new Error(`Cannot read "${prompt}"`)),
  };
  const engine = { id: "broken", register: (api) => api.registerContextEngine("broken", () => broken) };
  const { session } = await setUp({ engine, strict: false, tokenBudget: 1_000 });
  await session.append(messages[0]);
  await session.assemble();
  await expect(session.assemble({ systemPrompt: orderRecord("a", 200) })).rejects.toThrow();

  const [[fallback], [served, failed]] = ["fallback", "assemble"].map(spansOf);
  expect(fallback.attributes["ctxengine.engine"]).toBe("broken");
  expect(parentOf(fallback)).toBe(served);
  expect([failed.status.code, failed.attributes["error.type"]]).toEqual([
    SpanStatusCode.ERROR,
    "BUDGET_TOO_SMALL",
  ]);
  expect((await pointsOf("ctxengine.operation.duration")).map(({ value }) => value.count)).toEqual([1, 1, 1]);
  expectNoText();
});
