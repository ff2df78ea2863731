import { type Json, objectsIn, repeated, type Rule } from "./api.js";
import { sealedFieldsReturnUnchanged } from "./sealed.js";
import { bindsThinking, blocksIn, signaturesOf, type Turn, turnsOf } from "./messages-turns.js";

const SDK = "@anthropic-ai/sdk";
const DOCS = "platform.claude.com/docs/en";
const MAX_CACHE_BREAKPOINTS = 4;

const spoken = (body: Json): Turn[] => turnsOf(body).filter(({ role }) => role !== "system");
const allBlocks = (body: Json): Json[] => turnsOf(body).flatMap(({ blocks }) => blocks);
const ofType = (blocks: Json[], type: RegExp): Json[] => blocks.filter((block) => type.test(block.type));
const isThinking = (block: Json): boolean => String(block.type).endsWith("thinking");

export const messagesRules: Record<string, Rule> = {
  "opens-on-user": {
    source: "strands-agents/sdk-typescript#727",
    *violations({ body }) {
      const [first] = spoken(body);
      if (first?.role !== "user" && first?.blocks[0]?.type !== "compaction") {
        yield "The first message is not the user's.";
      }
    },
  },
  "system-placement": {
    source: `${DOCS}/build-with-claude/mid-conversation-system-messages`,
    *violations({ body }) {
      const turns = turnsOf(body);
      for (const [index, { role, blocks }] of turns.entries()) {
        if (role !== "system" || blocks.length === 0) continue;
        const [before, after] = [turns[index - 1], turns[index + 1]];
        if (before?.role !== "user" && !before?.blocks.at(-1)?.type.endsWith("_tool_result"))
          yield "A system message follows neither a user's nor the result of a server tool.";
        if (after?.role === "user") yield "A system message precedes a user's.";
      }
    },
  },
  "compaction-first": {
    source: `${SDK}: CompactionBlockMisplacedErrorDetails`,
    *violations({ body }) {
      const isMisplaced = (block: Json): boolean => block.type === "compaction" && block.signature;
      if (allBlocks(body).slice(1).some(isMisplaced)) yield "A signed compaction block is not the first.";
    },
  },
  "no-empty-content": {
    source: "anthropics/claude-code#23047, vercel/ai#13435",
    *violations({ body }) {
      for (const [index, { content, output_config }] of body.messages.entries()) {
        const blocks = blocksIn(content);
        if (blocks.every(isThinking) && !output_config) yield `messages.${index} says nothing.`;
        if (ofType(blocks, /^text$/).some(({ text }) => !text.trim()))
          yield `messages.${index} has blank text.`;
      }
    },
  },
  "results-follow-calls": {
    source: `${DOCS}/agents-and-tools/tool-use/handle-tool-calls`,
    *violations({ body }) {
      const turns = spoken(body);
      for (const [index, { blocks }] of turns.entries()) {
        const next = turns[index + 1]?.blocks ?? [];
        const results = ofType(next, /^tool_result$/);
        const leading = next.slice(0, results.length).map((block) => block.tool_use_id);
        for (const { id } of ofType(blocks, /^tool_use$/)) {
          if (!leading.includes(id)) yield `The next message does not open with the result of ${id}.`;
        }
      }
    },
  },
  "result-needs-open-call": {
    source: `${SDK}: ToolResultBlockParam.status`,
    *violations({ body }) {
      const open = new Set<string>();
      for (const block of allBlocks(body)) {
        if (block.type === "tool_use") open.add(block.id);
        if (block.type !== "tool_result") continue;
        if (!open.has(block.tool_use_id)) yield `No call ${block.tool_use_id} is open.`;
        if (block.status !== "running") open.delete(block.tool_use_id);
      }
    },
  },
  "status-or-error": {
    source: `${SDK}: ToolResultBlockParam.status`,
    *violations({ body }) {
      for (const result of ofType(allBlocks(body), /^tool_result$/)) {
        if ("status" in result && "is_error" in result)
          yield `${result.tool_use_id} has status and is_error.`;
      }
    },
  },
  "call-ids": {
    source: "anthropics/claude-code#28515",
    *violations({ body }) {
      const ids: string[] = ofType(allBlocks(body), /tool_use$/).map(({ id }) => id);
      for (const id of repeated(ids)) yield `Two calls have the id ${id}.`;
      for (const id of ids) if (!/^[\w-]+$/.test(id)) yield `The id ${id} has other characters than allowed.`;
    },
  },
  "server-tool-pairs": {
    source: `anthropics/anthropic-sdk-python#1151; ${SDK}: ToolUseBlockParam.caller`,
    *violations({ body }) {
      const blocks = allBlocks(body);
      const uses = ofType(blocks, /^(server|mcp)_tool_use$/).map(({ id }) => id);
      const answered = ofType(blocks, /._tool_result$/).map((block) => block.tool_use_id);
      const callersIn = (some: Json[]): string[] => some.flatMap((block) => block.caller?.tool_id ?? []);
      for (const id of [...answered, ...callersIn(blocks)]) {
        if (!uses.includes(id)) yield `A block refers to ${id}, which is not in the request.`;
      }
      // The newest reply may still wait for its server tool, or for the calls that the tool has made.
      const newest = spoken(body).findLast(({ role }) => role === "assistant")?.blocks ?? [];
      const waiting = [...callersIn(newest), newest.at(-1)?.id];
      for (const id of uses) if (![...answered, ...waiting].includes(id)) yield `${id} has no result.`;
    },
  },
  "citation-needs-source": {
    source: 'The API\'s "Invalid document index in document citation", as users quote it',
    *violations({ body }) {
      const objects = [...objectsIn(body.messages)];
      for (const kind of ["document", "search_result"]) {
        const count = objects.filter(({ type }) => type === kind).length;
        for (const { [`${kind}_index`]: index } of objects) {
          if (index >= count) yield `A citation names ${kind} ${index}, and the request has ${count}.`;
        }
      }
    },
  },
  "tool-reference-resolves": {
    source: `${SDK}: ToolReferenceUnresolvedErrorDetails`,
    *violations({ body }) {
      const defined = new Set(body.tools?.map(({ name }: Json) => name));
      for (const { type, definition, name, tool_name: tool = name } of objectsIn(body.messages)) {
        if (type === "tool_definition") defined.add(definition.name);
        if (type === "tool_reference" && !defined.has(tool)) yield `${tool} is not defined.`;
      }
    },
  },
  "four-cache-marks": {
    source: `${DOCS}/build-with-claude/prompt-caching`,
    *violations({ body }) {
      const marks = [...objectsIn(body)].filter((holder) => holder.cache_control).length;
      if (marks > MAX_CACHE_BREAKPOINTS) yield `The request has ${marks} cache marks.`;
    },
  },
  "long-lived-marks-first": {
    source: `${DOCS}/build-with-claude/prompt-caching`,
    *violations({ body }) {
      const holders = [...objectsIn([body.tools, body.system, body.messages]), body];
      const lives = holders.flatMap(({ cache_control: mark }) => (mark ? (mark.ttl ?? "5m") : [])).join(" ");
      if (/5m.*1h/.test(lives)) yield `A 1-hour cache mark follows a 5-minute one: ${lives}.`;
    },
  },
  "thinking-signature": {
    source: `${SDK}: BetaThinkingBlockBinding`,
    *violations(request) {
      for (const [block, due] of signaturesOf(request, turnsOf(request.body))) {
        if (block.signature !== due)
          yield `This thinking, or what it is bound to, has changed: ${block.thinking.slice(0, 40)}`;
      }
    },
  },
  "thinking-opens-tool-round": {
    source: 'The API\'s "a final assistant message must start with a thinking block", as users quote it',
    *violations({ model, body }) {
      if (body.thinking?.type !== "enabled" || bindsThinking(model)) return;
      const blocks = spoken(body).at(-2)?.blocks ?? [];
      const [first] = blocks.filter(({ type }) => type !== "compaction");
      if (ofType(blocks, /^tool_use$/).length > 0 && !isThinking(first!)) {
        yield "The reply whose calls are answered does not start with its thinking.";
      }
    },
  },
  "sealed-unchanged": sealedFieldsReturnUnchanged(`${SDK}: RedactedThinkingBlock, BetaCompactionBlockParam`),
};
