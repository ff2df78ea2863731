import { classifyProviderError, createContextHost, lookUpModel } from "@ctxengine/core";
import rag from "@ctxengine/engine-rag";
import rollingWindow from "@ctxengine/engine-rolling-window";
import summarizing from "@ctxengine/engine-summarizing";
import { describe, expect, it, onTestFinished } from "vitest";

async function open(options = {}, days = 0) {
  const warnings = [];
  const host = createContextHost({
    logger: { info() {}, error() {}, warn: (text) => warnings.push(text) },
    ...options,
  });
  onTestFinished(() => host.dispose());
  const session = await host.session("chat");
  for (let day = 1; day <= days; day++) {
    await session.append([
      { role: "user", content: `Log of day ${day}: ${"the pump ran well, ".repeat(160)}` },
      { role: "assistant", content: "Noted." },
    ]);
  }
  await session.append({ role: "user", content: "Anything odd?" });
  return { session, warnings };
}

const refusal = (message, status = 400) => Object.assign(new Error(message), { status });
const imagesOf = ({ messages }) =>
  messages.flatMap(({ content }) => content).filter(({ type }) => type === "image");
const image = (data) => ({ type: "image", mimeType: "image/png", data });

async function priceOf(block) {
  const { session } = await open();
  const before = (await session.assemble()).tokens;
  return (await session.assemble({ pending: [{ role: "user", content: [block] }] })).tokens - before - 4;
}

describe("the budget", () => {
  it.each([
    ["gpt-4o", undefined, 128_000 - 16_384],
    ["gpt-4o", 1_000, 127_000],
    ["openai/gpt-5", undefined, 272_000],
    ["claude-haiku-4-5", 64_000, 136_000],
  ])("of %s with an output cap of %s is %i", async (model, maxOutputTokens, budget) => {
    const { session, warnings } = await open();
    expect((await session.assemble({ model, maxOutputTokens })).report.budget).toBe(budget);
    expect(warnings).toEqual([]);
  });

  it.each([
    ["claude-opus-4-6@default", 1_000_000],
    ["claude-haiku-4-5@20251001", 200_000],
    ["claude-sonnet-4-5[1m]", 1_000_000],
    ["eu.anthropic.claude-haiku-4-5-20251001-v1:0", 200_000],
    ["us.xai.grok-4.6", 500_000],
    ["accounts/fireworks/models/kimi-k2p6", 262_144],
    ["qwen3.7-plus", 1_048_576],
    ["mistral-medium-latest", 262_144],
  ])("is found for an id as a client sends it: %s", async (id, window) => {
    expect((await lookUpModel(id))?.contextWindow).toBe(window);
  });

  it("says once what it assumes of an unknown model", async () => {
    const { session, warnings } = await open();
    for (let call = 0; call < 3; call++) await session.assemble({ model: "our-own-tune" });
    expect(warnings).toEqual([expect.stringMatching(/our-own-tune.*128000/)]);
  });

  it("takes a newer version of a known model for its predecessor, and says so", async () => {
    const { session, warnings } = await open();
    expect((await session.assemble({ model: "claude-haiku-9-9" })).report.budget).toBeGreaterThan(180_000);
    expect(warnings).toEqual([expect.stringContaining("claude-haiku-9-9")]);
  });

  it.each([
    ["legacy", "legacy"],
    ["rolling-window", rollingWindow],
    ["summarizing", summarizing],
    ["rag", rag],
  ])("is whole again after a call to a small model, with %s", async (_name, engine) => {
    const { session } = await open({ engine, model: { contextWindow: 200_000 } }, 50);
    const before = await session.assemble();
    expect((await session.assemble({ model: { contextWindow: 8_000 } })).tokens).toBeLessThan(8_000);
    await session.idle();
    expect((await session.assemble()).messages).toEqual(before.messages);
  });

  it("counts a deferred tool once it is in use", async () => {
    const { session } = await open();
    const tools = [{ name: "track", description: "Finds a parcel. ".repeat(100), deferred: true }];
    expect((await session.assemble({ tools })).report.breakdown.tools).toBe(0);
    await session.append({
      role: "assistant",
      content: [{ type: "toolCall", id: "c", name: "track", arguments: {} }],
    });
    expect((await session.assemble({ tools })).report.breakdown.tools).toBeGreaterThan(300);
  });

  it("learns nothing from usage that holds what the provider's tools fetched", async () => {
    const { session } = await open({ tokenBudget: 50_000 }, 10);
    await session.call(({ tokens }) => ({
      output: [{ type: "web_search_call" }],
      usage: { input_tokens: tokens * 3 },
    }));
    expect((await session.assemble()).report.budget).toBe(50_000);
  });
});

describe("an attachment", () => {
  function png(width, height) {
    const bytes = Buffer.from("89504e470d0a1a0a0000000d4948445200000000000000000806000000", "hex");
    bytes.writeUInt32BE(width, 16);
    bytes.writeUInt32BE(height, 20);
    return image(bytes.toString("base64"));
  }
  function pdf(pages, padding = 0) {
    const kids = Array.from({ length: pages }, (_, page) => `${page + 3} 0 R`);
    const objects = [
      "<</Type/Catalog/Pages 2 0 R>>",
      `<</Type/Pages/Count ${pages}/Kids[${kids.join(" ")}]>>`,
      ...kids.map(() => "<</Type/Page/Parent 2 0 R>>"),
    ];
    const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
    const text = `%PDF-1.4\n%${"x".repeat(padding)}\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`;
    return { type: "file", mimeType: "application/pdf", data: Buffer.from(text).toString("base64") };
  }
  function wav(seconds) {
    const header = Buffer.from(
      "524946460000000057415645666d74201000000001000100401f0000401f0000010008006461746100000000",
      "hex",
    );
    header.writeUInt32LE(36 + seconds * 8_000, 4);
    header.writeUInt32LE(seconds * 8_000, 40);
    return {
      type: "audio",
      mimeType: "audio/wav",
      data: Buffer.concat([header, Buffer.alloc(seconds * 8_000)]).toString("base64"),
    };
  }

  it.each([
    ["an icon", png(32, 32), 85],
    ["a screenshot", png(1_000, 750), 972],
    ["a 4K screenshot", png(3_840, 2_160), 4_784],
    ["a long page", png(1_000, 10_304), 828],
    ["a poster", png(8_000, 8_000), 4_784],
    ["a large scan of three pages", pdf(3, 2_000_000), 6_900],
    ["a small file of twenty pages", pdf(20), 46_000],
    ["ten seconds of sound", wav(10), 320],
  ])("is priced by what is in it: %s", async (_name, block, tokens) => {
    expect(await priceOf(block)).toBe(tokens);
  });

  const ids = Array.from({ length: 2_000 }, (_, index) => `part_${index}`).join("\n");
  const base64 = (text) => Buffer.from(text).toString("base64");
  const hosted = (part) => ({ type: "opaque", part });
  const noise = "UEsDB".padEnd(200_000, "x7Qp");

  it.each([
    ["a program's output", hosted({ type: "code_execution_result", stdout: ids })],
    ["base64 that a program printed", hosted({ stdout: `iVBORw0KGg${base64(ids)}` })],
    ["an MCP call's output", hosted({ type: "mcp_call", output: ids })],
    ["a text document", hosted({ source: { type: "text", media_type: "text/plain", data: ids } })],
    ["a text file", { type: "file", mimeType: "text/csv", data: base64(ids) }],
    ["a resource", hosted({ resource: { mimeType: "application/ld+json", blob: base64(ids) } })],
  ])("is priced as text: %s", async (_name, block) => {
    expect(await priceOf(block)).toBeGreaterThan(7_000);
  });

  it.each([
    [
      "a sheet",
      {
        type: "file",
        mimeType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        data: noise,
      },
    ],
    ["a generated image", hosted({ type: "image_generation_call", result: `iVBORw0KGg${noise}` })],
    ["sound", hosted({ type: "input_audio", input_audio: { format: "mp3", data: noise } })],
    ["a fetched file", hosted({ source: { type: "base64", media_type: "application/pdf", data: noise } })],
  ])("is priced as a file: %s", async (_name, block) => {
    expect(await priceOf(block)).toBeLessThan(1_700);
  });

  it("that is text and does not fit is clipped as text", async () => {
    const { session } = await open({ tokenBudget: 2_000 });
    const file = { type: "file", mimeType: "text/plain", data: base64(ids) };
    await session.append({ role: "user", content: [file, { type: "text", text: "Count them." }] });
    expect((await session.assemble()).messages.at(-1).content).toEqual([
      { type: "text", text: expect.stringMatching(/^Count them.\npart_0\n[^]*clipped[^]*part_1999$/) },
    ]);
  });

  it("of the current request goes only when the provider has refused it", async () => {
    const { session } = await open({ tokenBudget: 30_000 });
    await session.append({ role: "user", content: [pdf(20), { type: "text", text: "Sum it up." }] });
    const sent = [];
    await session.call(({ messages }) => {
      sent.push(messages.at(-1).content.some(({ type }) => type === "file"));
      if (sent.at(-1)) throw refusal("prompt is too long");
    });
    expect(sent).toEqual([true, false]);
  });
});

describe("a refusal", () => {
  it.each([
    ["legacy", "legacy"],
    ["summarizing", summarizing],
  ])("cuts nothing for good if no retry succeeds, with %s", async (_name, engine) => {
    const { session } = await open({ engine }, 30);
    const before = await session.assemble();
    const always = () => Promise.reject(refusal("This model's maximum context length is 20000 tokens."));
    await expect(session.call(always)).rejects.toMatchObject({ code: "CONTEXT_OVERFLOW" });
    const after = await session.assemble();
    expect([after.messages, after.report.budget]).toEqual([before.messages, before.report.budget]);
  });

  it.each([
    ["a stop reason", () => ({ stop_reason: "model_context_window_exceeded", content: [] })],
    ["a gateway's 413", () => Promise.reject(refusal("Request Entity Too Large", 413))],
  ])("is recovered from when it comes as %s", async (_name, refuse) => {
    const { session } = await open({}, 30);
    expect(await session.call(({ tokens }) => (tokens > 20_000 ? refuse() : "answered"))).toBe("answered");
  });

  it("keeps a limit on input apart from the window", async () => {
    const { session } = await open({ model: { contextWindow: 100_000, maxOutputTokens: 10_000 } }, 30);
    await session.call(({ tokens }) => {
      if (tokens > 20_000)
        throw refusal(
          `Input tokens exceed the configured limit of 20000 tokens. Your messages resulted in ${tokens} tokens.`,
        );
    });
    expect((await session.assemble()).report.budget).toBe(20_000);
  });

  it.each([
    [
      "a stated count",
      (images) =>
        images.length > 20 && refusal(`Too much media: 0 document pages + ${images.length} images > 20`),
    ],
    [
      "a count before its limit",
      (images) => images.length > 20 && refusal(`Found ${images.length} images, but the maximum is 20.`),
    ],
    ["an unstated count", (images) => images.length > 20 && refusal("Too many images in the request.")],
    ["bytes", (images) => images.length * 4_000 > 80_000 && refusal("Request exceeds the maximum size", 413)],
  ])("teaches a limit on attachments by %s, and the newest always stays", async (_name, refuse) => {
    const { session } = await open({ tokenBudget: 500_000 });
    const counts = { refusals: 0, brokenPrefixes: 0 };
    let first;
    for (let step = 0; step < 60; step++) {
      const shot = image(String(step).padEnd(4_000, "A"));
      await session.append([
        { role: "assistant", content: [{ type: "toolCall", id: `c${step}`, name: "look", arguments: {} }] },
        { role: "toolResult", toolCallId: `c${step}`, content: [shot] },
      ]);
      const seen = await session.call((prompt) => {
        const error = refuse(imagesOf(prompt));
        if (!error) return imagesOf(prompt);
        counts.refusals++;
        throw error;
      });
      expect(seen.at(-1)).toEqual(shot);
      if (first !== seen[0].data) counts.brokenPrefixes++;
      first = seen[0].data;
    }
    expect(counts.refusals).toBe(1);
    expect(counts.brokenPrefixes).toBeLessThan(16);
  });

  it("of the number of images, in unknown words, costs the oldest and not the newest", async () => {
    const { session } = await open();
    for (let step = 0; step < 12; step++) {
      const shot = image(String(step).padEnd(100 + step, "A"));
      await session.append([
        { role: "assistant", content: "And now?" },
        { role: "user", content: [shot] },
      ]);
      const seen = await session.call((prompt) => {
        if (imagesOf(prompt).length > 5) throw refusal("Images exceed what this deployment takes.");
        return imagesOf(prompt);
      });
      expect(seen.at(-1)).toEqual(shot);
    }
  });

  it.each([
    "The image was specified using the image/png media type, but the image appears to be a image/gif image",
    "Error while downloading https://files.example/a.png.",
    "Invalid content type. image_url is only supported by certain models.",
  ])("costs one old attachment, and no later turn, for: %s", async (message) => {
    const { session } = await open();
    await session.append([
      { role: "user", content: [image("good".repeat(9)), image("bad")] },
      { role: "assistant", content: "Two valves." },
      { role: "user", content: [image("new")] },
    ]);
    let refusals = 0;
    const ask = (prompt) => {
      const sent = imagesOf(prompt).map(({ data }) => data.slice(0, 4));
      if (!sent.includes("bad")) return sent;
      refusals++;
      throw refusal(message);
    };
    expect(await session.call(ask)).toEqual(["good", "new"]);
    refusals = 0;
    await session.call(ask);
    expect(refusals).toBe(0);
  });

  it.each([
    ["Invalid 'input[7].summary': array too long. Expected an array with maximum length 0.", 400, "other"],
    ["No endpoints found that support image input", 404, "media"],
    ["File not found: file_011abc", 404, "media"],
    ["The document has no pages.", 400, "media"],
    ["The model gpt-4-vision does not exist", 404, "other"],
  ])("is classified: %s", (message, status, kind) => {
    expect(classifyProviderError(refusal(message, status)).kind).toBe(kind);
  });
});
