import { stringOf } from "../../codec/json.js";
import { readMessageList } from "../lists/message-list.js";
import type { Located } from "../located.js";
import { NOT_SENT, type Reader } from "../transcript.js";

function isMini(run: Located): boolean {
  return stringOf(run.fields.trajectory_format).startsWith("mini-swe-agent");
}

function isEntry({ fields }: Located): boolean {
  return "role" in fields && ("tool_call_ids" in fields || "message_type" in fields || "agent" in fields);
}

/** SWE-agent's `.traj` files, whose history is OpenAI's messages with fields of its own. */
export const sweAgent: Reader = {
  format: "swe-agent",
  detects: (records) => records.some((run) => isMini(run) || run.at("history").items().some(isEntry)),
  read: (records, leftOut) =>
    records.map((run) => {
      const entries = run.list(isMini(run) ? "messages" : "history");
      const sent = entries.filter(({ fields }) => fields.role !== "exit");
      leftOut.add(NOT_SENT, entries.length - sent.length);
      const messages = sent.map((entry) => {
        const { role, content, tool_calls, tool_call_id, tool_call_ids } = entry.fields;
        return entry.with({
          role,
          content,
          ...(tool_calls != null && { tool_calls }),
          ...(role === "tool" && { tool_call_id: tool_call_id ?? [tool_call_ids].flat()[0] }),
        });
      });
      return readMessageList({ messages }, "openai", leftOut);
    }),
};
