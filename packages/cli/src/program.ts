import { Command } from "commander";
import { registerChat } from "./commands/chat.js";
import { registerCheck } from "./commands/check.js";
import { registerCompact } from "./commands/compact.js";
import { registerDoctor } from "./commands/doctor.js";
import { registerInit } from "./commands/init.js";
import { registerInspect } from "./commands/inspect.js";
import { registerProxy } from "./commands/proxy.js";
import { registerReplay } from "./commands/replay.js";
import { registerSavings } from "./commands/savings.js";
import { registerSessions } from "./commands/sessions.js";
import manifest from "../package.json" with { type: "json" };

/** A command that fails throws; one that found problems and has printed them sets `process.exitCode`. */
export function createProgram(): Command {
  const program = new Command("ctxengine")
    .description("Context engines for any LLM agent")
    .version(manifest.version)
    .showHelpAfterError("(add --help for usage)");

  registerProxy(program);
  registerSavings(program);
  registerReplay(program);
  registerInspect(program);
  registerCompact(program);
  registerDoctor(program);
  registerSessions(program);
  registerInit(program);
  registerCheck(program);
  registerChat(program);
  return program;
}
