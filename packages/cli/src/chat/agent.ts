import {
  type AssembleOptions,
  type ContextHost,
  createContextHost,
  type Prompt,
  type Session,
} from "@ctxengine/core";
import { type Message, type ToolCallBlock, toolCallsOf, type ToolDefinition } from "@ctxengine/plugin-sdk";
import { openStore } from "../host/open-store.js";
import { engineOf, loadSetup, loggerTo } from "../host/setup.js";
import { describeError } from "../output/errors.js";
import { type ChatModel, connect, type ChatOptions, outputTokensOf } from "./model.js";
import { READ_TOOL, readInside } from "./read-tool.js";
import { noteOf, type Screen } from "./screen.js";

const MAX_ROUNDS = 25;

/** A host, one of its sessions, and the loop that calls the model and its tools. */
export class Agent {
  private constructor(
    readonly options: ChatOptions,
    readonly host: ContextHost,
    readonly session: Session,
    private readonly model: ChatModel,
    private readonly screen: Screen,
  ) {}

  static async open(options: ChatOptions, screen: Screen): Promise<Agent> {
    const model = connect(options);
    const setup = await loadSetup(options.config);
    if (options.files !== undefined) await readInside(options.files, ".");
    const host = createContextHost({
      ...setup,
      ...(options.engine !== undefined && { engine: await engineOf(setup, options.engine) }),
      model: { id: options.model, contextWindow: options.window, maxOutputTokens: outputTokensOf(options) },
      store: await openStore(options.store, { create: true }),
      llm: model.llm,
      // What the host would log is shown from its events.
      logger: loggerTo(),
      onEvent(event) {
        const note = noteOf(event);
        if (note) screen.note(note);
      },
    });
    try {
      return new Agent(options, host, await host.session(options.session), model, screen);
    } catch (error) {
      await host.dispose();
      throw error;
    }
  }

  async answer(text: string, signal: AbortSignal): Promise<void> {
    await this.session.turn({ role: "user", content: text }, async (session) => {
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const settings = await this.settings(signal);
        const { reply, cutOff } = await session.call(
          (prompt) => this.model.ask(prompt, { ...settings, onText: (piece) => this.screen.text(piece) }),
          { ...settings, lowerOutputCap: true },
        );
        await session.append(reply);
        if (cutOff) this.screen.note("The reply reached --max-output.");
        const calls = toolCallsOf(reply);
        if (calls.length === 0) return;
        for (const call of calls) await session.append(await this.runTool(call, signal));
      }
      this.screen.note(`Stopped after ${MAX_ROUNDS} rounds of tool calls.`);
    });
  }

  /** What the model would be sent now. */
  async prompt(signal: AbortSignal): Promise<Prompt> {
    return this.session.assemble(await this.settings(signal));
  }

  private async settings(
    signal: AbortSignal,
  ): Promise<AssembleOptions & { tools: ToolDefinition[]; signal: AbortSignal }> {
    const own = this.options.files === undefined ? [] : [READ_TOOL];
    return { systemPrompt: this.options.system, tools: [...own, ...(await this.session.tools())], signal };
  }

  private async runTool(call: ToolCallBlock, signal: AbortSignal): Promise<Message> {
    this.screen.note(`→ ${call.name} ${JSON.stringify(call.arguments).slice(0, 200)}`);
    const { files } = this.options;
    const result = { role: "toolResult" as const, toolCallId: call.id, toolName: call.name };
    try {
      if (call.name !== READ_TOOL.name || files === undefined)
        return await this.session.runTool(call, { signal });
      return { ...result, content: await readInside(files, call.arguments.path) };
    } catch (error) {
      signal.throwIfAborted();
      return { ...result, content: describeError(error), isError: true };
    }
  }
}
