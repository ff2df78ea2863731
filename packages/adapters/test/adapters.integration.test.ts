import { AI } from "@ctxengine/test/drivers/ai-versions";
import { anthropicMessages, openAiChat, openAiResponses } from "@ctxengine/test/drivers/clients";
import { agentsDriver, aiSdkDriver, langChainDriver } from "@ctxengine/test/drivers/frameworks";
import { Refusal, SUMMARY } from "@ctxengine/test/provider";
import { describe, expect, it } from "vitest";
import { engineWithTool } from "./engine-with-tool.js";
import { orderRecord, setUp, textsOf } from "./fixtures.js";

const DRIVERS = {
  "OpenAI chat": openAiChat,
  "OpenAI Responses": openAiResponses,
  Anthropic: anthropicMessages,
  "AI SDK": aiSdkDriver("messages"),
  "AI SDK 6": aiSdkDriver("messages", AI[6]),
  "AI SDK 5": aiSdkDriver("messages", AI[5]),
  LangChain: langChainDriver("chat"),
  "OpenAI Agents": agentsDriver("responses"),
};
const lookup = ({ key }) => orderRecord(key);

describe.each(Object.entries(DRIVERS))("%s", (_name, driver) => {
  describe.each([false, true])("streamed: %s", (stream) => {
    async function start(options) {
      const context = await setUp(options);
      return { ...context, agent: await driver.agent({ ...context, stream, lookup }) };
    }

    it("sends the very requests that it would without the adapter, while all fits", async () => {
      const { provider, agent } = await start();
      const { provider: direct } = await setUp();
      for (const each of [agent, await driver.agent({ provider: direct, stream, lookup })]) {
        for (const text of ["Turn 1: look up a and b", "Turn 2: say hi", "Turn 3: say bye"])
          await each.say(text);
      }
      expect(provider.requests).toEqual(direct.requests);
    });

    it("counts the system prompt and the tools, and hands over the engine's tool and addition", async () => {
      const { provider, agent, events } = await start({ engine: engineWithTool });
      expect(await agent.say('Turn 1: call notes {"topic":"tea"}')).toBe("Found: Note on tea");
      for (const request of provider.requests)
        expect(JSON.stringify(request)).toMatch(/You look up orders\..*You have notes\./);
      const prompts = events.filter(({ type }) => type === "prompt");
      expect(prompts).toHaveLength(2);
      expect(prompts[0].report.breakdown.system).toBeGreaterThan(8);
      expect(prompts[0].report.breakdown.tools).toBeGreaterThan(40);
    });

    it("feeds usage back, so that a denser tokenizer is never refused", async () => {
      const { provider, agent } = await start({
        provider: { window: 4_000, density: 1.6 },
        model: { contextWindow: 4_000, maxOutputTokens: 500 },
      });
      for (let turn = 0; turn < 25; turn++) await agent.say(`Turn ${turn}: look up k${turn}`);
      expect(provider.refusals).toEqual([]);
    });

    it("passes an abort on to the request, and goes on afterwards", async () => {
      const { provider, agent, session } = await start();
      const controller = new AbortController();
      const closed = new Promise((resolve) => {
        provider.onRequest = (_body, response) => {
          response.on("close", resolve);
          controller.abort();
          return new Promise(() => {});
        };
      });
      await expect(agent.say("Turn 1: say a", controller.signal)).rejects.toThrow();
      await closed;
      provider.onRequest = undefined;
      expect(await agent.say("Turn 2: say b")).toBe("b");
      expect(await textsOf(session)).toEqual(["Turn 1: say a", "Turn 2: say b", "b"]);
    });

    it("lets any other error through at once", async () => {
      const { provider, agent } = await start();
      provider.onRequest = () => {
        throw new Refusal(
          { type: "error", error: { type: "authentication_error", message: "Bad key" } },
          401,
        );
      };
      await expect(agent.say("Turn 1: say a")).rejects.toThrow("Bad key");
      expect(provider.requests).toHaveLength(1);
    });
  });

  it("turns its model into the host's llm", async () => {
    const { provider } = await setUp();
    const result = await driver
      .llm(provider)
      .complete({ systemPrompt: "Summarize.", messages: [{ role: "user", content: "Text" }], maxTokens: 99 });
    expect(result).toMatchObject({ text: SUMMARY, stopReason: "stop" });
    expect(JSON.stringify(provider.requests)).toContain("Summarize.");
  });
});
