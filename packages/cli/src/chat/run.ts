import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { textOf } from "@ctxengine/plugin-sdk";
import { describeError } from "../output/errors.js";
import { Agent } from "./agent.js";
import type { ChatOptions } from "./model.js";
import { gaugeOf, Screen } from "./screen.js";
import { type Chat, runSlashCommand } from "./slash-commands.js";

async function greet({ agent: { session, host, options }, screen }: Chat): Promise<void> {
  const [last] = await session.history({ branch: "current", fromEnd: true, limit: 1 });
  screen.note(
    `${last ? "Resuming" : "Starting"} "${session.id}" with ${options.model} on ${host.health().engine}. Type /help for commands.`,
  );
  if (last) screen.note(`Last message: ${textOf(last).slice(0, 200)}`);
}

/** The clients say only "Connection error." and keep the reason in the chain of causes. */
function explain(error: unknown): string {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  const [message, reason] = [describeError(error), describeError(root)];
  return message.includes(reason) ? message : `${message} (${reason})`;
}

/** False if the line failed. */
async function handle(chat: Chat, line: string, signal: AbortSignal): Promise<boolean> {
  try {
    if (await runSlashCommand(chat, line, signal)) return true;
    await chat.agent.answer(line, signal);
    chat.screen.note(gaugeOf(await chat.agent.prompt(signal)));
    return true;
  } catch (error) {
    if (signal.aborted) chat.screen.note("Stopped.");
    else chat.screen.note(`Error: ${explain(error)}`, "red");
    return signal.aborted;
  }
}

/** Chats until the input ends. False if a line of piped input failed, which nobody was there to see. */
export async function runChat(
  options: ChatOptions,
  input: Readable & { isTTY?: boolean },
  output: Writable,
): Promise<boolean> {
  const screen = new Screen(output);
  const chat: Chat = { screen, agent: await Agent.open(options, screen) };
  let succeeded = true;
  try {
    await greet(chat);
    const lines = createInterface({ input, ...(input.isTTY && { output }), prompt: "> " });
    let open = true;
    let running: AbortController | undefined;
    lines.on("close", () => (open = false));
    lines.on("SIGINT", () => (running ? running.abort() : lines.close()));

    lines.prompt();
    for await (const typed of lines) {
      const line = typed.trim();
      if (line === "/exit") break;
      running = new AbortController();
      if (line && !(await handle(chat, line, running.signal))) succeeded = false;
      running = undefined;
      if (open) lines.prompt();
    }
    lines.close();
  } finally {
    await chat.agent.host.dispose();
  }
  return succeeded || input.isTTY === true;
}
