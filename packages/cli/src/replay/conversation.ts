import type { Session } from "@ctxengine/core";
import type { Message } from "@ctxengine/plugin-sdk";
import type { ModelCall } from "../measure/calls.js";
import type { IdentifiedConversation } from "../transcripts/identify.js";
import type { SimulatedClient } from "./simulated-client.js";

/** A provider takes no prompt without a message, and some transcripts open on the assistant's greeting. */
const OPENER: Message = { role: "user", content: "[No earlier message is shown.]" };

/** Appends the messages one by one, and assembles a prompt before each of the assistant's. */
export async function* replayConversation(
  { systemPrompt, tools, messages }: IdentifiedConversation,
  session: Session,
  client?: SimulatedClient,
): AsyncGenerator<ModelCall> {
  let firstKeptId: string | undefined;

  for (const [historyLength, message] of messages.entries()) {
    if (message.role === "assistant") {
      const pending = historyLength === 0 ? [OPENER] : [];
      const options = { systemPrompt, tools, pending };
      const prompt = await (client
        ? client.assemble(session, options, historyLength)
        : session.assemble(options));
      const applied = prompt.report.compactions.findLast(({ status }) => status === "applied");
      firstKeptId = applied?.firstKeptEntryId ?? firstKeptId;
      yield { prompt, historyLength, firstKeptId };
      await session.idle();
    }
    await session.append(message, { imported: true });
    // Without this, background compaction would finish at a different call on each run.
    await session.idle();
  }
  await session.endTurn();
}
