import type { AgentMessage, LoggedMessage, TranscriptReader } from "@ctxengine/plugin-sdk";

export function withoutId({ id: _, ...message }: AgentMessage): AgentMessage {
  return message;
}

/** A message as OpenClaw hands it over: with no id, and the plugin's to change. */
export function plainCopy(message: AgentMessage): AgentMessage {
  return structuredClone(withoutId(message));
}

export function timeOf({ timestamp }: { timestamp: number | string }): string {
  return new Date(new Date(timestamp).getTime() || 0).toISOString();
}

/** The current branch after `after`, a page at a time. */
export async function* readPages(
  transcript: TranscriptReader,
  after: number,
  includeCurrentTurn: boolean,
): AsyncGenerator<LoggedMessage[]> {
  for (let hasMore = true; hasMore;) {
    const page = await transcript.read({ after, includeCurrentTurn });
    yield page.entries;
    ({ cursor: after, hasMore } = page);
  }
}
