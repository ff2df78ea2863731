import { textOf } from "@ctxengine/plugin-sdk";
import { AI, responseOf } from "@ctxengine/test/drivers/ai-versions";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { usageAndStopReasonOf } from "../src/ai-sdk-versions.js";
import { engineWithTool } from "./engine-with-tool.js";
import { setUp, textsOf } from "./fixtures.js";

const inputSchema = z.object({ key: z.string() });
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const ADDRESS = "https://images.example/parcel.png";
const user = (content) => ({ role: "user", content });

describe.each([5, 6, 7])("ai %i", (major) => {
  const { ai, adapter, model: modelOn } = AI[major];

  describe("in a chat whose page sends its messages back", () => {
    async function startChat(api) {
      const { provider, session } = await setUp();
      const model = adapter.withContext(modelOn(provider, api), session);
      const shown = [];
      /** Stop is pressed once `stopsAt` holds of a part on the screen. */
      async function say(text, { stallsAt, stopsAt, execute = () => "Shipped." } = {}) {
        provider.stallsAt = stallsAt;
        const stop = new AbortController();
        const place = shown.push({ role: "user", parts: [{ type: "text", text }] });
        const stream = ai
          .streamText({
            model,
            messages: await ai.convertToModelMessages(shown, { ignoreIncompleteToolCalls: true }),
            tools: { lookup: ai.tool({ inputSchema, execute }) },
            stopWhen: ai.stepCountIs(2),
            abortSignal: stop.signal,
          })
          .toUIMessageStream();
        for await (const message of ai.readUIMessageStream({ stream })) {
          shown[place] = message;
          if (stopsAt && message.parts.some(stopsAt)) break;
        }
        stop.abort();
      }
      const sent = () =>
        provider.requests.at(-1).input.map(({ type, content }) => content?.[0]?.text ?? content ?? type);
      return { provider, say, sent };
    }
    const isCall = (state) => (part) => part.state === state && part.type === "tool-lookup";

    it.each([
      [
        "its text",
        "say slowlyTOEND!",
        { stallsAt: "slowly", stopsAt: ({ text }) => text === "slowly" },
        ["slowly"],
      ],
      [
        "a call's arguments",
        "look up A",
        { stallsAt: "arguments.delta", stopsAt: isCall("input-streaming") },
        [],
      ],
      [
        "a call that follows its text",
        "look up A and B",
        { stallsAt: "arguments.delta", stopsAt: isCall("input-streaming") },
        ["Looking."],
      ],
      [
        "a tool's run",
        "look up A",
        { execute: () => new Promise(() => {}), stopsAt: isCall("input-available") },
        [],
      ],
    ])(
      "sends what the screen shows of a reply that was stopped during %s",
      async (_, request, stop, seen) => {
        const { provider, say, sent } = await startChat("responses");
        await say(`Please ${request}`, stop);
        await say("Please say next");
        const expected = [`Please ${request}`, ...seen, "Please say next"];
        expect(sent()).toEqual(expected);
        await say("Please say last");
        expect(sent()).toEqual([...expected, "item_reference", "item_reference", "Please say last"]);
        expect(provider.refusals).toEqual([]);
      },
    );

    it("keeps the reasoning of a finished reply of several parts", async () => {
      const { provider, say } = await startChat("responses");
      await say("Please look up A and B");
      await say("Please say next");
      expect(JSON.stringify(provider.requests.at(-1).input).match(/"rs_\d+"/g)).toHaveLength(2);
      expect(provider.refusals).toEqual([]);
    });

    it("goes on with Claude after a stop during a call's arguments", async () => {
      const { provider, say } = await startChat("messages");
      await say("Please look up A", { stallsAt: "input_json_delta", stopsAt: isCall("input-streaming") });
      await say("Please say next");
      expect(provider.requests.at(-1).messages.map(({ role }) => role)).toEqual(["user"]);
      expect(provider.refusals).toEqual([]);
    });
  });

  it("gives a summarizer its system prompt", async () => {
    const { provider } = await setUp();
    const { text, usage } = await adapter
      .llmFrom(modelOn(provider, "chat"))
      .complete({ systemPrompt: "Be brief.", messages: [user("Please say a")] });
    expect(provider.requests[0].messages.map(({ content }) => content)).toEqual([
      "Be brief.",
      "Please say a",
    ]);
    expect([text, usage.inputTokens > 0]).toEqual(["a", true]);
  });

  it.each([5, 6, 7].filter((older) => older < major))("wraps a provider made for ai %i", async (older) => {
    const { provider, session } = await setUp();
    const model = adapter.withContext(AI[older].model(provider, "chat"), session);
    const { finishReason, usage } = await ai.generateText({ model, prompt: "Please say a" });
    expect([finishReason, usage.inputTokens > 0]).toEqual(["stop", true]);
    expect(await textsOf(session)).toEqual(["Please say a", "a"]);
  });

  it("sends images as it would unwrapped, in a prompt that the engine changed", async () => {
    const { provider, session } = await setUp({ engine: engineWithTool });
    const toModelOutput = () => ({
      type: "content",
      value: [
        { type: { 5: "media", 6: "image-data", 7: "image-data" }[major], data: PNG, mediaType: "image/png" },
      ],
    });
    const tools = { lookup: ai.tool({ inputSchema, execute: () => "", toModelOutput }) };
    const images = [PNG, Buffer.from(PNG, "base64"), new URL(ADDRESS)].map((image) => ({
      type: "image",
      image,
    }));
    const messages = [user([{ type: "text", text: "Please look up a" }, ...images])];
    const plain = modelOn(provider, "messages");
    for (const model of [plain, adapter.withContext(plain, session)])
      await ai.generateText({ model, tools, messages, stopWhen: ai.stepCountIs(2) });

    const [, bare, , wrapped] = provider.requests;
    expect(JSON.stringify(wrapped.system)).toContain("You have notes.");
    expect(wrapped.messages[0]).toEqual(bare.messages[0]);
    expect(wrapped.messages[2].content[0].content).toEqual(bare.messages[2].content[0].content);
    const [request, , result] = await session.history();
    expect(request.content.map(({ type }) => type)).toEqual(["text", "image", "image", "file"]);
    expect(result.content).toMatchObject([{ type: "image", data: PNG }]);
  });

  it("goes on with a session that another version stored", async () => {
    const { provider, session } = await setUp();
    const messages = [
      user([
        { type: "text", text: "Please say a" },
        { type: "image", image: PNG },
      ]),
    ];
    for (const each of [AI[major === 7 ? 5 : major + 1], AI[major]]) {
      const model = each.adapter.withContext(each.model(provider, "chat"), session);
      messages.push(
        ...(await responseOf(await each.ai.generateText({ model, messages }))),
        user("Please say b"),
      );
    }
    expect(await textsOf(session)).toEqual(["Please say a", "a", "Please say b", "b"]);
  });

  describe.each([false, true])("streamed: %s", (stream) => {
    async function run(options) {
      if (!stream) return ai.generateText(options);
      const result = ai.streamText(options);
      for await (const part of result.fullStream) if (part.type === "error") throw part.error;
      return result;
    }

    it("stores the tool results that end a run of only new messages", async () => {
      const { provider, session } = await setUp();
      const model = adapter.withContext(modelOn(provider, "chat"), session, { input: "new" });
      const tools = { lookup: ai.tool({ inputSchema, execute: ({ key }) => `Charged ${key}.` }) };
      const result = await run({ model, tools, prompt: "Please look up a and b" });
      // Version 5 tells nobody of a run's end.
      if (major === 5) await adapter.recordLastResults(session, await responseOf(result));
      await run({ model, tools, prompt: "Please say c" });

      const said = ["Please look up a and b", "Looking.", "Charged a.", "Charged b.", "Please say c"];
      expect(provider.requests[1].messages.map(({ content }) => content)).toEqual(said);
      expect(await textsOf(session)).toEqual([...said, "c"]);
    });

    it("stores each message once when runs of only new messages overlap", async () => {
      const { provider, session } = await setUp();
      const model = adapter.withContext(modelOn(provider, "messages"), session, { input: "new" });
      const keys = ["a", "b", "c"];
      const waiting = [];
      // No tool answers until every run has called one.
      const execute = ({ key }) =>
        new Promise((resolve) => {
          if (waiting.push(() => resolve(`Order ${key}`)) === keys.length) for (const go of waiting) go();
        });
      const settings = {
        model,
        tools: { lookup: ai.tool({ inputSchema, execute }) },
        stopWhen: ai.stepCountIs(3),
      };
      const results = await Promise.all(
        keys.map((key) => run({ ...settings, prompt: `Please look up ${key}` })),
      );

      expect(await Promise.all(results.map(async ({ text }) => text))).toEqual(
        keys.map((key) => `Found: Order ${key}`),
      );
      const expected = keys.flatMap((key) => [
        `Please look up ${key}`,
        "",
        `Order ${key}`,
        `Found: Order ${key}`,
      ]);
      expect((await textsOf(session)).toSorted()).toEqual(expected.toSorted());
      expect(provider.refusals).toEqual([]);
    });

    // Approvals came with version 6.
    it.runIf(major > 5).each([
      ["messages", undefined, "legacy"],
      ["messages", undefined, engineWithTool],
      ["chat", "Too dear.", engineWithTool],
      ["responses", undefined, engineWithTool],
    ])(
      "tells the model of a denied approval, and stores the reply once (%s, %s, %#)",
      async (api, reason, engine) => {
        const { provider, session } = await setUp({ engine });
        const model = adapter.withContext(modelOn(provider, api), session);
        const tools = { lookup: ai.tool({ inputSchema, needsApproval: true, execute: () => "Charged." }) };
        const messages = [user("Please look up a")];
        const turn = async () => messages.push(...(await responseOf(await run({ model, tools, messages }))));
        await turn();
        const { approvalId } = messages.at(-1).content.find(({ type }) => type === "tool-approval-request");
        const denial = { type: "tool-approval-response", approvalId, approved: false, reason };
        messages.push({ role: "tool", content: [denial] });
        await turn();
        messages.push(user("Please say b"));
        await turn();

        const denied = reason ?? /execution (was )?denied/;
        for (const request of provider.requests.slice(1)) expect(JSON.stringify(request)).toMatch(denied);
        expect(JSON.stringify(provider.requests)).not.toMatch(/Charged|interrupted/);
        expect((await session.history()).map(textOf)).toEqual([
          "Please look up a",
          "",
          expect.stringMatching(denied),
          expect.stringMatching(/^Found: To/),
          "Please say b",
          "b",
        ]);
        expect(provider.refusals).toEqual([]);
      },
    );
  });
});

it.each([
  [{ anthropic: { cacheCreationInputTokens: 200 } }, 1_210],
  [{ bedrock: { usage: { cacheWriteInputTokens: 200 } } }, 1_210],
  [{ openai: {} }, 10],
])("counts cached input once in the usage of ai 5: %j", (providerMetadata, total) => {
  const usage = { inputTokens: 10, cachedInputTokens: 1_000 };
  expect(usageAndStopReasonOf({ usage, finishReason: "stop", providerMetadata }).usage.inputTokens).toEqual({
    total,
  });
});
