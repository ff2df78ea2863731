import type { Llm } from "@ctxengine/plugin-sdk";
import { type Command, InvalidArgumentError, Option } from "commander";

export interface ModelFlags {
  url?: string;
  model?: string;
  api?: "openai" | "anthropic";
  keyEnv?: string;
}

export type Endpoint = ModelFlags & { url: string; model: string };

function parseUrl(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Expected an address that starts with http:// or https://.");
}

/** The flags that name a model. Where they are optional, the model writes the engine's summaries. */
export function addModelFlags(command: Command, { required = false } = {}): Command {
  const model = required ? "the model's name at that address" : "a model at that address, to write summaries";
  return command
    .addOption(
      new Option("--url <url>", "the API's base address, such as http://localhost:11434/v1")
        .argParser(parseUrl)
        .makeOptionMandatory(required),
    )
    .addOption(new Option("-m, --model <name>", model).makeOptionMandatory(required))
    .addOption(
      new Option(
        "--api <api>",
        "the API that it speaks (default: anthropic at Anthropic's address, else openai)",
      ).choices(["openai", "anthropic"]),
    )
    .option("--key-env <name>", "the environment variable that holds the API key");
}

/** The host's `llm`, if the flags name a model. */
export async function summaryModel({ url, model, api, keyEnv }: ModelFlags): Promise<Llm | undefined> {
  if ((url ?? model ?? api ?? keyEnv) === undefined) return undefined;
  if (!url || !model) throw new Error("A model for summaries needs both --url and --model.");
  const { connectTo } = await import("./model-client.js");
  return connectTo({ url, model, api, keyEnv }).llm;
}
