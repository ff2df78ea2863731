import type { AssembleOptions, Prompt, Session } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";
import type { ToolDefinition } from "@ctxengine/plugin-sdk";
import { clientLimitOf, type LoggedCall, timeOf } from "../bill/logged-calls.js";
import type { SimulatedProvider } from "../bill/simulated-provider.js";

/**
 * Plays the coding agent: tells a session what the proxy would have known at each call of a log, and nothing that came
 * later.
 */
export class SimulatedClient {
  /** The log's own clock. */
  now: number | undefined;
  private readonly answered: LoggedCall[] = [];
  /** A dummy tool as large as the part of the system prompt and the tools that the log omits. */
  private padding: ToolDefinition[] = [];

  constructor(
    private readonly conversation: RecordedConversation,
    private readonly format: string | undefined,
    private readonly provider: SimulatedProvider,
  ) {}

  /** Assembles the prompt for the reply at `replyIndex`, and reports the usage that the provider would have given it. */
  async assemble(session: Session, options: AssembleOptions, replyIndex: number): Promise<Prompt> {
    const { messages } = this.conversation;
    const { answered } = this;
    const reply = messages[replyIndex];
    this.now = timeOf(messages[replyIndex - 1]) ?? this.now;
    const prompt = await session.assemble({
      ...options,
      tools: [...(options.tools ?? []), ...this.padding, ...(await session.tools())],
      model:
        (reply?.role === "assistant" && reply.model) || answered.at(-1)?.model || this.conversation.model,
      client: {
        compactsAt: await clientLimitOf(this.format ?? "", answered),
        cachesAnHour: answered.at(-1)?.cachesAnHour,
      },
    });

    const call = this.provider.callAt(replyIndex);
    if (!call) return prompt;
    if (answered.push(call) > 1)
      session.reportUsage(prompt, { input: this.provider.reportedTokens(prompt.messages, call) });
    else if (call.tokens > prompt.tokens)
      this.padding = [{ name: "not_in_the_log", description: " the".repeat(call.tokens - prompt.tokens) }];
    return prompt;
  }
}
