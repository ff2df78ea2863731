import { recordOf, stringOf, type Wire } from "../../codec/json.js";
import type { Located } from "../located.js";

/** As in `[read_file for 'a.md'] Result:`. */
const RESULT_HEADING = /^\[\w+(?: .*?)?\] Result:/s;
const ENVIRONMENT = "<environment_details>";

/** Cline can answer a `tool_use` with text blocks. Those become the results of the reply's calls, in order. */
export function withClineResults(messages: Located[]): Located[] {
  const blocksOf = (message: Located | undefined): Wire[] =>
    (message?.at("content").items() ?? []).map(({ value }) => recordOf(value));
  return messages.map((message, index) => {
    const blocks = blocksOf(message);
    const open = blocksOf(messages[index - 1]).filter(
      ({ type, id }) => type === "tool_use" && !blocks.some((block) => block.tool_use_id === id),
    );
    if (open.length === 0 || message.fields.role !== "user" || blocks.length === 0) return message;

    const [results, others]: [Wire[], Wire[]] = [[], []];
    let output = others;
    for (const block of blocks) {
      const text = stringOf(block.text);
      if (open.length > 0 && RESULT_HEADING.test(text)) {
        output = [];
        results.push({ type: "tool_result", tool_use_id: open.shift()!.id, content: output });
      } else if (block.type === "tool_result" || text.startsWith(ENVIRONMENT)) output = others;
      output.push(block);
    }
    return message.with({ ...message.fields, content: [...results, ...others] });
  });
}
