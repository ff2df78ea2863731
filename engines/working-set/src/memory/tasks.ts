import {
  type AgentMessage,
  passagesOf,
  stringsIn,
  textOf,
  type ToolCallBlock,
  toolCallsOf,
} from "@ctxengine/plugin-sdk";
import { oneLine } from "../text.js";

/** A command or a subagent that was started in the background: its id, and the call that started it. */
export type Task = readonly [id: string, call: string];

const STARTED =
  /^(?:(?:Command|Process|Script|Task|Job|Monitor|Shell|Server)\b[^\n]{0,80}?\b(?:running|started|background(?:ed)?)\b[^\n]{0,60}?\b(?:ID|pid|task)\b[:=]? ?|Async agent launched[^]{0,300}?agentId: |\{"agent_id": ?")([\w-]+)/im;
const ENDED =
  /\b(?:completed|exited|exit_code|killed|stopped|failed|terminated|shutdown|aborted|unknown process|not found)\b/i;
/** Clients say such things first. What follows is the task's own output. */
const HEAD_CHARACTERS = 500;
const MAX_TASKS = 12;

/** The tasks that are not known to have ended after these messages. */
export function tasksAfter(earlier: readonly Task[], messages: readonly AgentMessage[]): Task[] {
  const tasks = new Map(earlier);
  const calls = new Map<string, ToolCallBlock>();
  for (const message of messages) {
    for (const call of toolCallsOf(message)) calls.set(call.id, call);
    const call = message.role === "toolResult" ? calls.get(message.toolCallId) : undefined;
    const heads = call
      ? [textOf(message).slice(0, HEAD_CHARACTERS).split("\nOutput:")[0]!]
      : passagesOf(message).flatMap(({ speaker, text }) =>
          speaker === "agent" ? text.split(/(?=<task-id>)/) : [],
        );
    for (const head of heads.map((text) => text.slice(0, HEAD_CHARACTERS))) {
      const started = call && STARTED.exec(head)?.[1];
      if (started && !tasks.has(started))
        tasks.set(started, oneLine(`${call.name}: ${stringsIn(call.arguments).join(" ")}`, 120));
      if (started || tasks.size === 0 || !ENDED.test(head)) continue;
      const words = new Set(
        `${head} ${JSON.stringify(call?.arguments)?.slice(0, HEAD_CHARACTERS)}`.split(/[^\w-]+/),
      );
      for (const id of tasks.keys()) if (words.has(id)) tasks.delete(id);
    }
  }
  return [...tasks].slice(-MAX_TASKS);
}
