import type { AssembleOptions, Prompt, Session } from "@ctxengine/core";
import type { RecordedConversation } from "@ctxengine/formats";
import type { ToolDefinition } from "@ctxengine/plugin-sdk";
import { clientLimitOf, type RecordedCall, timeOf } from "../bill/logged-calls.js";
import type { ReplayedProvider } from "../bill/simulated-provider.js";

/** Tells a session what the proxy would have known at each call of a log, and nothing that came later. */
export class RecordedClient {
  /** The log's own clock. */
  now: number | undefined;
  private readonly answered: RecordedCall[] = [];
  /** Stands for the part of the system prompt and the tools that the log does not hold. */
  private unlogged: ToolDefinition[] = [];

  constructor(
    private readonly conversation: RecordedConversation,
    private readonly format: string | undefined,
    private readonly provider: ReplayedProvider,
  ) {}

  /** Assembles the prompt for the reply at `place`, and reports the usage that the provider would have given it. */
  async ask(session: Session, options: AssembleOptions, place: number): Promise<Prompt> {
    const { messages } = this.conversation;
    const { answered } = this;
    const reply = messages[place];
    this.now = timeOf(messages[place - 1]) ?? this.now;
    const prompt = await session.assemble({
      ...options,
      tools: [...(options.tools ?? []), ...this.unlogged, ...(await session.tools())],
      model:
        (reply?.role === "assistant" && reply.model) || answered.at(-1)?.model || this.conversation.model,
      client: {
        compactsAt: await clientLimitOf(this.format ?? "", answered),
        cachesAnHour: answered.at(-1)?.isKeptAnHour,
      },
    });

    const call = this.provider.callAt(place);
    if (!call) return prompt;
    if (answered.push(call) > 1)
      session.reportUsage(prompt, { input: this.provider.reportedTokens(prompt.messages, call) });
    else if (call.tokens > prompt.tokens)
      this.unlogged = [{ name: "not_in_the_log", description: " the".repeat(call.tokens - prompt.tokens) }];
    return prompt;
  }
}
