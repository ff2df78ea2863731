import type { ContentBlock } from "@ctxengine/plugin-sdk";
import { z } from "zod";
import { callBlock } from "../../codec/blocks.js";
import { recordOf, stringOf } from "../../codec/json.js";
import { blocksOfParts, fileBlock, textOfParts, thinkingBlocks } from "../blocks.js";
import { ConversationBuilder } from "../builder.js";
import { settingsOf } from "../lists/message-list.js";
import type { Located } from "../located.js";
import type { LeftOut, Reader, RecordedConversation } from "../transcript.js";

const stepSchema = z.looseObject({ source: z.enum(["system", "user", "agent"]) });
const callSchema = z.looseObject({ tool_call_id: z.string(), function_name: z.string() });

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: Reader = {
  format: "atif",
  detects: (records) => records.some(({ fields }) => stringOf(fields.schema_version).startsWith("ATIF")),
  read: (records, leftOut) => records.map((trajectory) => readTrajectory(trajectory, leftOut)),
};

function contentOf(content: unknown): ContentBlock[] {
  return [content].flat().flatMap((part) => {
    const { path, media_type: type } = recordOf(recordOf(part).source);
    return path === undefined ? blocksOfParts(part) : [fileBlock(path, type)];
  });
}

function readTrajectory(trajectory: Located, leftOut: LeftOut): RecordedConversation {
  const agent = trajectory.at("agent");
  const builder = new ConversationBuilder(leftOut).setModel(agent.fields.model_name);
  leftOut.add("trajectories of subagents", trajectory.at("subagent_trajectories").items().length);

  for (const step of trajectory.list("steps")) {
    const {
      source,
      message,
      timestamp,
      model_name: model,
      reasoning_content: reasoning,
    } = step.check(stepSchema);
    builder.setTime(timestamp).setModel(model);
    if (source === "system") builder.system(textOfParts(message));
    else if (source === "user") builder.user(contentOf(message));
    else {
      const calls = step
        .at("tool_calls")
        .items()
        .map((call) => call.check(callSchema));
      const blocks = calls.map((call) => callBlock(call.tool_call_id, call.function_name, call.arguments));
      builder.reply([...thinkingBlocks(reasoning), ...contentOf(message), ...blocks]);
    }
    addObservation(builder, step.at("observation").at("results").items());
  }
  return { ...settingsOf(agent.with({ tools: agent.fields.tool_definitions })), ...builder.build() };
}

/** A result that names no call answers one that is still open, or else is what the environment said. */
function addObservation(builder: ConversationBuilder, results: Located[]): void {
  const named = results.filter(({ fields }) => fields.source_call_id != null);
  for (const { fields } of [...named, ...results.filter((result) => !named.includes(result))]) {
    const id = stringOf(fields.source_call_id) || builder.openCalls()[0]?.id;
    const content = contentOf(fields.content);
    if (id) builder.result(id, content);
    else if (content.length > 0) builder.add({ role: "custom", customType: "observation", content });
  }
}
