import { randomUUID } from "node:crypto";
import { createContextHost } from "@ctxengine/core";
import {
  textOf,
  toolCallsOf,
  type AgentMessage,
  type EngineTool,
  type Llm,
  type LlmCompleteParams,
  type Message,
  type ToolCallBlock,
} from "@ctxengine/plugin-sdk";
import { toAgentMessage } from "@ctxengine/plugin-sdk/internal";
import JSON5 from "json5";

const MAX_STEPS = 20;
const CALL = /<tool_call>([^]*?)<\/tool_call>/g;

interface AgentRun {
  sessionKey: string;
  request: string;
  systemPrompt: string | undefined;
  tools: EngineTool[];
  llm: Llm;
  tokenBudget: number | undefined;
  signal: AbortSignal;
}

/** The host's model takes and gives only text, so tools are offered and called in it. */
function describeTools(tools: EngineTool[]): string {
  if (tools.length === 0) return "";
  return [
    'To use a tool, reply with <tool_call>{"name": "…", "arguments": {…}}</tool_call> and wait for its result.',
    "A reply with no tool call is your final answer. The tools:",
    ...tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters })),
  ].join("\n");
}

function callsIn(text: string): ToolCallBlock[] {
  return [...text.matchAll(CALL)].map(([, json]) => {
    const call: ToolCallBlock = { type: "toolCall", id: randomUUID(), name: "unknown", arguments: {} };
    try {
      const given = JSON5.parse<Partial<ToolCallBlock>>(json!);
      return { ...call, name: String(given.name), arguments: { ...given.arguments } };
    } catch {
      return call;
    }
  });
}

function asText(message: Message): LlmCompleteParams["messages"][number] {
  if (message.role === "toolResult")
    return { role: "user", content: `<tool_result>\n${textOf(message)}\n</tool_result>` };
  const calls = toolCallsOf(message).map(
    (call) => `<tool_call>${JSON.stringify({ name: call.name, arguments: call.arguments })}</tool_call>`,
  );
  return {
    role: message.role === "assistant" ? "assistant" : "user",
    content: [textOf(message), ...calls].join("\n").trim(),
  };
}

async function resultOf(call: ToolCallBlock, { tools, sessionKey, signal }: AgentRun): Promise<Message> {
  const result = { role: "toolResult" as const, toolCallId: call.id, toolName: call.name };
  try {
    const tool = tools.find(({ name }) => name === call.name);
    if (!tool)
      throw new Error(`Expected JSON that names one of: ${tools.map(({ name }) => name).join(", ")}.`);
    return {
      ...result,
      content: await tool.execute(call.arguments, { sessionId: sessionKey, sessionKey, abortSignal: signal }),
    };
  } catch (error) {
    return { ...result, content: String(error), isError: true };
  }
}

/** Runs one turn, adds it to `messages` and gives the answer. A host of its own keeps each prompt within the budget. */
export async function runAgent(messages: AgentMessage[], run: AgentRun): Promise<string> {
  const { llm, tools, tokenBudget, signal } = run;
  const systemPrompt = [run.systemPrompt, describeTools(tools)].filter(Boolean).join("\n\n");
  const host = createContextHost({ llm, tokenBudget, logger: { info() {}, warn() {}, error() {} } });
  try {
    const session = await host.session("subagent");
    await session.append(messages);
    const add = (message: Message): Promise<unknown> => {
      messages.push(toAgentMessage(message, Date.now()));
      return session.append(message);
    };
    await add({ role: "user", content: run.request });
    for (let step = 0; step < MAX_STEPS; step++) {
      const { text } = await session.call(
        (prompt) =>
          llm.complete({
            systemPrompt: prompt.systemPrompt || undefined,
            messages: prompt.messages.map(asText),
            signal,
            purpose: "subagent",
          }),
        { systemPrompt, signal },
      );
      const calls = tools.length > 0 ? callsIn(text) : [];
      const said = calls.length > 0 ? text.slice(0, text.indexOf("<tool_call>")).trim() : text;
      await add({
        role: "assistant",
        content: [...(said ? [{ type: "text" as const, text: said }] : []), ...calls],
      });
      if (calls.length === 0) return text;
      for (const call of calls) await add(await resultOf(call, run));
    }
    throw new Error(`The subagent gave no answer in ${MAX_STEPS} model calls.`);
  } finally {
    await host.dispose();
  }
}
