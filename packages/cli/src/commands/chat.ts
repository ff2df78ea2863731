import type { Command } from "commander";
import { parseTokenCount } from "../arguments.js";
import type { ChatOptions } from "../chat/model.js";
import { addModelFlags } from "../host/model-flags.js";

export function registerChat(program: Command): void {
  const chat = program.command("chat").description("talk to a model through a context engine");
  addModelFlags(chat, { required: true })
    .option("-w, --window <tokens>", "the model's context window", parseTokenCount, 32_000)
    .option(
      "--max-output <tokens>",
      "the longest reply (default: 4,096, or a quarter of the window)",
      parseTokenCount,
    )
    .option("-e, --engine <id>", "a built-in id, a path or a package (default: the config's, else legacy)")
    .option("-c, --config <file>", "a host config, for the engine and its settings")
    .option("-s, --session <id>", "the session to start or resume", "chat")
    .option("--store <store>", "a folder, or a postgres:// URL", ".ctxengine")
    .option("--system <text>", "the system prompt")
    .option("--files <folder>", "let the model read the files in this folder")
    .action(async (options: ChatOptions) => {
      const { runChat } = await import("../chat/run.js");
      if (!(await runChat(options, process.stdin, process.stdout))) process.exitCode = 1;
    });
}
