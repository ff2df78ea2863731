import { isUserRequest, textOf } from "@ctxengine/plugin-sdk";
import { BUILT_IN_ENGINES } from "../host/load-engine.js";
import { count } from "../output/format.js";
import { Agent } from "./agent.js";
import { gaugeOf, type Screen } from "./screen.js";

export interface Chat {
  agent: Agent;
  screen: Screen;
}

interface SlashCommand {
  usage: string;
  help: string;
  run(chat: Chat, argument: string, signal: AbortSignal): Promise<void> | void;
}

/** Enough to reach the last request past a turn's tool calls. */
const RECENT_MESSAGES = 500;

const COMMANDS: Record<string, SlashCommand> = {
  "/compact": {
    usage: "[focus]",
    help: "compact now; the summary dwells on the focus",
    async run({ agent, screen }, focus, signal) {
      await agent.session.compact({ customInstructions: focus || undefined, signal });
      screen.note(gaugeOf(await agent.prompt(signal)));
    },
  },
  "/context": {
    usage: "",
    help: "show what fills the window",
    async run({ agent, screen }, _argument, signal) {
      const prompt = await agent.prompt(signal);
      const { breakdown, budget } = prompt.report;
      for (const [part, tokens] of Object.entries({ ...breakdown, free: budget - prompt.tokens })) {
        screen.text(`${part.padEnd(10)}${count(tokens).padStart(9)}\n`);
      }
      screen.note(gaugeOf(prompt));
    },
  },
  "/pin": {
    usage: "[note]",
    help: "keep the note, or your last message, in every prompt",
    async run({ agent: { session }, screen }, note) {
      if (note) await session.turn({ role: "user", content: note }, () => undefined);
      const request = (
        await session.history({ branch: "current", fromEnd: true, limit: RECENT_MESSAGES })
      ).findLast(isUserRequest);
      if (!request) throw new Error("There is no message to pin yet");
      await session.pin(request.id);
      screen.note(`Pinned: ${textOf(request).slice(0, 80)}`);
    },
  },
  "/engine": {
    usage: "[id]",
    help: "show the engine, or go on with another",
    async run(chat, engine) {
      const { agent: previous, screen } = chat;
      if (engine) {
        await previous.session.idle();
        // The new host opens first, so that a mistyped id leaves the chat as it was.
        chat.agent = await Agent.open({ ...previous.options, engine }, screen);
        await previous.host.dispose();
      }
      const { engine: serving, quarantined } = chat.agent.host.health();
      screen.note(`Engine: ${serving} (built in: ${BUILT_IN_ENGINES.join(", ")})`);
      for (const { engineId, reason } of quarantined) screen.note(`${engineId} is quarantined: ${reason}`);
    },
  },
  "/help": {
    usage: "",
    help: "list these commands",
    run({ screen }) {
      const all = { ...COMMANDS, "/exit": { usage: "", help: "leave; the session stays in the store" } };
      for (const [name, { usage, help }] of Object.entries(all))
        screen.text(`${`${name} ${usage}`.padEnd(18)}${help}\n`);
    },
  },
};

/** Runs a line such as `/compact the budget`. False if it is no command, as a path is not. */
export async function runSlashCommand(chat: Chat, line: string, signal: AbortSignal): Promise<boolean> {
  const [, name, argument = ""] = /^(\/[a-z]+)(?:\s+(.*))?$/s.exec(line) ?? [];
  if (name === undefined) return false;
  const command = COMMANDS[name];
  if (!command) throw new Error(`There is no command ${name}. Type /help for the list.`);
  await command.run(chat, argument, signal);
  return true;
}
