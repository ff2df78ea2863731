import { type Rules, rulesOf } from "@ctxengine/plugin-sdk/internal";
import type { BlockCodec } from "../codec/format.js";
import { recordOf, stringOf, type Wire } from "../codec/json.js";
import { calledBy, hostedCall, hostedResult } from "./links.js";
import { SETTING, setting } from "./settings.js";

/** The rules of the Messages API, for its own blocks and for frameworks that pass them on. */
const BLOCKS: [type: RegExp, rules: (block: Wire) => Rules | undefined][] = [
  [/^(server|mcp)_tool_use$/, ({ id }) => hostedCall(id)],
  [/^tool_reference$/, (block) => setting([SETTING.loaded(block.tool_name)])],
  [
    /^tool_search_tool_result$/,
    (block) => ({ ...hostedResult(block.tool_use_id), ...setting(foundBy(block)) }),
  ],
  // One with no content has failed, and stands for nothing.
  [/^compaction$/, ({ content, signature }) => setting(content || signature ? [SETTING.compaction] : [])],
  [/._tool_result$/, (block) => hostedResult(block.tool_use_id)],
  [/^text$/, ({ citations }) => (hasPositionalCitations(citations) ? { positional: true } : undefined)],
  [
    /^tool_(addition|removal)$/,
    ({ tool }) => {
      const { type, definition } = recordOf(tool);
      const { name, server_name: server, mcp_server_name: ofToolset } = recordOf(definition ?? tool);
      const sets = [SETTING.offered([server ?? ofToolset ?? [], name ?? []].flat().map(stringOf).join("."))];
      if (definition) return { sets, gives: [`tool:${stringOf(name)}`] };
      return type === "tool_reference" ? { sets, needs: [`tool:${stringOf(name)}`] } : { sets };
    },
  ],
];

function foundBy({ content }: Wire): string[] {
  return [recordOf(content).tool_references ?? []]
    .flat()
    .map((found) => SETTING.loaded(recordOf(found).tool_name));
}

function isPositional(citation: unknown): boolean {
  return ["document_index", "search_result_index"].some((field) => field in recordOf(citation));
}

function hasPositionalCitations(citations: unknown): boolean {
  return Array.isArray(citations) && citations.some(isPositional);
}

export function anthropicRules(block: Wire): Rules | undefined {
  const rules = BLOCKS.find(([type]) => type.test(stringOf(block.type)))?.[1](block);
  return calledBy(recordOf(block.caller).tool_id, rules);
}

/** A result that is `running` leaves its call open for more. */
export function anthropicResultRules({ status, tool_use_id: id }: Wire): Rules | undefined {
  return status === "running" ? { gives: [`call:${stringOf(id)}`] } : undefined;
}

/** Wraps a codec to drop citations by document index once earlier documents may have moved. */
export function withLiveCitations(parts: BlockCodec): BlockCodec {
  return {
    read: (part) => parts.read(part),
    write(block) {
      const written = parts.write(block);
      if (!written || rulesOf(block).positional !== "stale") return written;
      const { citations, ...rest } = written;
      const live = [citations ?? []].flat().filter((citation) => !isPositional(citation));
      return live.length > 0 ? { ...rest, citations: live } : rest;
    },
  };
}
