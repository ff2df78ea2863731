// OpenClaw 2026.9 sends the current turn without showing it to the engine. Two of its other hooks reach it.
import type { Rewrite } from "../../contract/engine.js";
import type { AgentMessage, Message, ToolResultMessage } from "../../contract/messages.js";
import type { Logger } from "../../contract/services.js";
import { blocksOf } from "../../helpers/content.js";
import { mapText } from "../../helpers/map-text.js";
import { toAgentMessage } from "../../helpers/normalize.js";
import { deepFreeze, reasonOf } from "../../helpers/values.js";
import { rewriteMessage, rewriteRequest } from "../../hosting/rewrite.js";

const NOTES_HEADING = "[Added by the context engine]\n";
const SYSTEM_PROMPT_MARK = "<!-- OPENCLAW_CACHE_BOUNDARY -->";

/** What decides whether a plugin needs those hooks. */
export interface TurnHookOptions {
  rewrite?: Rewrite;
  /** Its engine adds notes after tool rounds. */
  roundNotes?: boolean;
}

export interface OpenTurn {
  /** The texts of replies and results that have been through `rewrite` in their own role. */
  rewritten: Set<string>;
  /** The engine's notes for one more round. Absent where `assemble` is shown the turn. */
  notesAfter?: (round: AgentMessage[]) => Promise<string[]>;
}

interface ToolResultEvent {
  toolCallId: string;
  toolName: string;
  args: Record<string, unknown>;
  isError?: boolean;
  result: Pick<ToolResultMessage, "content" | "details">;
}

export interface TurnHooks {
  logger: Logger;
  registerTextTransforms(transforms: { input: { from: RegExp; to: (text: string) => string }[] }): void;
  registerAgentToolResultMiddleware(
    handle: (event: ToolResultEvent, context: { sessionId?: string }) => Promise<{ result: object }>,
    options: { runtimes: string[] },
  ): void;
}

const TURNS = Symbol.for("ctxengine.openclaw-turns.v1");

/** By session id. OpenClaw may run the hooks in another copy of the plugin than the turn's. */
export function openTurns(): Map<string | undefined, OpenTurn> {
  return ((globalThis as { [TURNS]?: Map<string | undefined, OpenTurn> })[TURNS] ??= new Map());
}

export function markRewritten(turn: OpenTurn | undefined, message: Message): void {
  if (turn && message.role !== "user") mapText(message, (text) => (turn.rewritten.add(text), text));
}

/** A result without the notes that it carried in its own turn. From then on the engine places them itself. */
export function withoutNotes(message: AgentMessage): AgentMessage {
  const last = message.role === "toolResult" ? blocksOf(message).at(-1) : undefined;
  const hasNotes = last?.type === "text" && last.text.startsWith(NOTES_HEADING);
  return hasNotes ? ({ ...message, content: blocksOf(message).slice(0, -1) } as AgentMessage) : message;
}

function roundOf({ toolCallId, toolName, args, isError, result }: ToolResultEvent): Message[] {
  const round = [
    { role: "assistant", content: [{ type: "toolCall", id: toolCallId, name: toolName, arguments: args }] },
    { role: "toolResult", toolCallId, toolName, isError, content: result.content, details: result.details },
  ];
  return deepFreeze(JSON.parse(JSON.stringify(round)) as Message[]);
}

export function registerTurnHooks(api: TurnHooks, { rewrite, roundNotes }: TurnHookOptions): void {
  if (!rewrite && !roundNotes) return;
  const warn = (reason: string): void => api.logger.warn(reason);

  api.registerAgentToolResultMiddleware(
    async (event, { sessionId }) => {
      const turn = openTurns().get(sessionId);
      const now = Date.now();
      const round = roundOf(event)
        .map((message) => (rewrite ? rewriteMessage(message, now, rewrite, warn) : message))
        .map((message) => deepFreeze(toAgentMessage(message, now)));
      if (rewrite) for (const message of round) markRewritten(turn, message);
      // OpenClaw puts an error in the place of a result whose middleware throws.
      const notes = await turn?.notesAfter?.(round).catch((error: unknown) => warn(reasonOf(error)));
      const content = structuredClone((round[1] as ToolResultMessage).content);
      if (notes?.length) content.push({ type: "text", text: NOTES_HEADING + notes.join("\n\n") });
      return { result: { ...event.result, content } };
    },
    { runtimes: ["openclaw"] },
  );
  if (!rewrite) return;

  // Every text of every request passes here, with no role, also where OpenClaw's own engine stands in.
  const to = (text: string): string =>
    text.includes(SYSTEM_PROMPT_MARK) ||
    [...openTurns().values()].some(({ rewritten }) => rewritten.has(text))
      ? text
      : rewriteRequest(text, rewrite, warn);
  api.registerTextTransforms({ input: [{ from: /^[^]+$/, to }] });
}
