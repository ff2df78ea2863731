import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };

/** A command that fails throws; one that found problems and has printed them sets `process.exitCode`. */
export function createProgram(): Command {
  const program = new Command("ctxengine")
    .description("Context engines for any LLM agent")
    .version(manifest.version)
    .showHelpAfterError("(add --help for usage)");

  return program;
}
