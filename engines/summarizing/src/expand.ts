import { type HostServices, type LoggedMessage, markAsData, renderTranscript } from "@ctxengine/plugin-sdk";
import { idOf, loadParts, renderSummary } from "./state.js";

/** A search stops after this many messages, and returns a cursor. */
const MAX_SCANNED_MESSAGES = 20_000;
const MAX_CHARACTERS_PER_TOKEN = 8;
const PART_CHARACTERS = 240;

/** A message in the log, and an offset in its text. */
export interface Cursor {
  seq: number;
  offset: number;
}

export interface Expansion {
  from: number;
  to: number;
  cursor?: Cursor;
  query?: string;
  maxTokens: number;
  signal?: AbortSignal;
}

async function* messagesIn(from: number, to: number, host: HostServices): AsyncGenerator<LoggedMessage> {
  for (let after = from - 1, hasMore = true; hasMore && after < to;) {
    const page = await host.transcript.read({ after, limit: 200, includeCurrentTurn: true });
    yield* page.entries.filter(({ seq }) => seq <= to);
    ({ cursor: after, hasMore } = page);
  }
}

/** The longest start of `text` that was found to fit, never splitting a surrogate pair. */
function startOf(text: string, maxTokens: number, host: HostServices): string {
  let start = text.slice(0, maxTokens * MAX_CHARACTERS_PER_TOKEN);
  for (let tokens = host.countText(start); tokens > maxTokens; tokens = host.countText(start)) {
    start = start.slice(0, Math.floor((start.length * maxTokens) / (tokens + 1)));
  }
  return start.length < text.length ? start.replace(/[\ud800-\udbff]$/, "") : start;
}

async function readPage(request: Expansion, host: HostServices): Promise<{ lines: string[]; next?: Cursor }> {
  const { from, to, cursor = { seq: from, offset: 0 }, maxTokens } = request;
  const query = request.query?.toLowerCase();
  const lines: string[] = [];
  let tokensLeft = maxTokens;
  let scanned = 0;
  for await (const { seq, message } of messagesIn(Math.max(from, cursor.seq), to, host)) {
    request.signal?.throwIfAborted();
    if (++scanned > MAX_SCANNED_MESSAGES) return { lines, next: { seq, offset: 0 } };
    const whole = renderTranscript(message);
    if (!whole || (query && !whole.toLowerCase().includes(query))) continue;

    const offset = seq === cursor.seq ? cursor.offset : 0;
    const rest = whole.slice(offset);
    const shown = startOf(rest, Math.max(0, tokensLeft), host);
    if (shown !== rest && lines.length > 0) return { lines, next: { seq, offset } };
    lines.push(offset > 0 ? `> ${shown}` : shown);
    if (shown !== rest) return { lines, next: { seq, offset: offset + shown.length } };
    tokensLeft -= host.countText(shown) + 1;
  }
  return { lines };
}

/** A page of the messages that a summary covers. The first page of a merged one also lists its parts. */
export async function expand(request: Expansion, host: HostServices): Promise<string> {
  const id = idOf(request);
  const { lines, next } = await readPage(request, host);
  const parts = request.cursor || request.query ? [] : await loadParts(host.storage, id);
  const outline = parts.map((part) =>
    renderSummary({ ...part, text: part.text.slice(0, PART_CHARACTERS).toWellFormed() }),
  );
  return [
    lines.length > 0
      ? markAsData("transcript", `Messages of summary ${id}.`, lines.join("\n"))
      : "No message was found.",
    next && `There is more: call again with cursor "${next.seq}:${next.offset}".`,
    outline.length > 0 &&
      markAsData("summaries", "Its parts, each of which can be opened.", outline.join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}
