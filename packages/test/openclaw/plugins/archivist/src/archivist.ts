import { readFileSync } from "node:fs";
import { buildMemorySystemPromptAddition } from "openclaw/plugin-sdk/core";

export class Archivist {
  readonly info = { id: "archivist", name: "Archivist", ownsCompaction: true };
  private readonly archives = new Map<string, { summary?: string; messages: object[] }>();

  constructor(private readonly api) {}

  private archive(sessionId: string) {
    if (!this.archives.has(sessionId)) this.archives.set(sessionId, { messages: [] });
    return this.archives.get(sessionId)!;
  }

  count(sessionId: string): number {
    return this.archive(sessionId).messages.length;
  }

  async bootstrap({ sessionId, sessionFile }) {
    if (this.count(sessionId) > 0) return { bootstrapped: false };
    const entries = readFileSync(sessionFile, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const messages = entries.filter(({ type }) => type === "message").map(({ message }) => message);
    this.archive(sessionId).messages = messages;
    return { bootstrapped: true, importedMessages: messages.length };
  }

  async ingest() {
    throw new Error("OpenClaw never calls ingest on an engine with afterTurn.");
  }

  async afterTurn({ sessionId, messages, prePromptMessageCount }) {
    for (const message of messages.splice(prePromptMessageCount)) {
      message.archived = true;
      const { archived, ...kept } = message;
      this.archive(sessionId).messages.push(kept);
    }
  }

  async assemble({ sessionId, availableTools }) {
    const { summary, messages } = this.archive(sessionId);
    const view = summary
      ? [{ role: "user", content: summary }, ...messages.slice(-this.api.pluginConfig.keep)]
      : messages;
    const systemPromptAddition = buildMemorySystemPromptAddition({ availableTools });
    return { messages: structuredClone(view), estimatedTokens: 0, systemPromptAddition };
  }

  async compact({ sessionId }) {
    const { text } = await this.api.runtime.llm.complete({
      messages: [{ role: "user", content: "Summarize." }],
    });
    this.archive(sessionId).summary = text;
    return { ok: true, compacted: true, result: { tokensBefore: 1, firstKeptEntryId: "row-17" } };
  }
}
