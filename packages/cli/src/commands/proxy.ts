import { once } from "node:events";
import { type Command, Option } from "commander";
import { parseBudget, wholeNumber } from "../arguments.js";
import { addModelFlags } from "../host/model-flags.js";
import { count } from "../output/format.js";
import { type ProxySettings, SETTINGS_FILE, settingsFor } from "../proxy/settings.js";
import { keepHeapSmall } from "../proxy/small-heap.js";
import { describeTotals } from "../proxy/totals.js";

interface ServeFlags extends ProxySettings {
  upstream: string;
  port: number;
  host: string;
  token?: string;
  inspectorToken?: string;
}

function addProxyFlags(command: Command): Command {
  return addModelFlags(
    command
      .option(
        "-b, --budget <tokens>",
        "auto, to cut when that pays; window, when it is full; or the most tokens in a prompt (default: auto)",
        parseBudget,
      )
      .option("-e, --engine <id>", "a built-in id, a path or a package (default: working-set)")
      .option("-c, --config <file>", `settings, on top of those in ${SETTINGS_FILE}`)
      .option("--store <store>", "a folder, or a postgres:// URL (default: a folder in your user data)")
      .option("--no-store", "keep conversations in memory only")
      .option(
        "--keep-days <days>",
        "delete conversations unused for this long (default: 14)",
        wholeNumber(1, 36_500),
      ),
  );
}

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  const settings = settingsFor(command, flags);
  keepHeapSmall();
  const { proxyFor } = await import("../proxy/start.js");
  const log = (text: string): void => console.error(`ctxengine: ${text}`);
  const proxy = await proxyFor(settings, {
    warn: log,
    onEvent(event) {
      if (event.type !== "compaction" || event.status !== "applied") return;
      const { tokensBefore, tokensAfter } = event;
      log(
        tokensBefore && tokensAfter
          ? `a cut from ${count(tokensBefore)} to ${count(tokensAfter)} tokens`
          : "a cut",
      );
    },
  });
  try {
    const { url, inspectorUrl } = await proxy.listen({ ...flags, address: flags.host });
    console.log(`Listening on ${url}, for ${flags.upstream}\nInspector: ${inspectorUrl}`);
    await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    await proxy.idle();
    console.error(describeTotals(proxy.totals));
  } finally {
    await proxy.close();
  }
}

export function registerProxy(program: Command): void {
  addProxyFlags(
    program
      .enablePositionalOptions()
      .command("run")
      .description("run an agent behind the proxy, such as: ctxengine run claude")
      .argument("<command>")
      .argument("[args...]", "all that follows the command is its own")
      .passThroughOptions()
      .option("--upstream <url>", "the provider's address (default: the one that the command would use)")
      .option("--no-status-line", "leave Claude Code's status bar empty"),
  ).action(async (name: string, args: string[], flags: ProxySettings, command: Command) => {
    const { runBehindProxy } = await import("../proxy/run.js");
    process.exitCode = await runBehindProxy(name, args, settingsFor(command, flags));
  });
  program
    .command("status")
    .description("show what the proxy has done for each agent that is running")
    .option("--line", "one line about the agent that calls this, for a status bar")
    .option("--json", "print JSON")
    .action(async (flags: { line?: boolean; json?: boolean }) => {
      const { printStatus, printStatusLine } = await import("../proxy/status.js");
      await (flags.line ? printStatusLine() : printStatus(flags));
    });
  program
    .command("open")
    .description("open the inspector on the proxy's conversations")
    .option("--store <store>", "a folder, or a postgres:// URL (default: the proxy's)")
    .action(async (flags: { store?: string }, command: Command) => {
      const { openInspector } = await import("../proxy/open.js");
      await openInspector(settingsFor(command, flags), flags.store === undefined);
    });
  addProxyFlags(
    program
      .command("proxy")
      .description("fit any agent's requests on their way to its provider")
      .requiredOption("--upstream <url>", "the provider's address, without /v1")
      .option("-p, --port <port>", "0 takes any free one", wholeNumber(0, 65_535), 8_787)
      .option("--host <address>", "where to listen; any but loopback needs a token", "127.0.0.1")
      .addOption(new Option("--token <token>", "ask this of every client").env("CTXENGINE_PROXY_TOKEN"))
      .addOption(
        new Option("--inspector-token <token>", "opens everyone's conversations (default: a random one)").env(
          "CTXENGINE_INSPECTOR_TOKEN",
        ),
      ),
  ).action(serve);
}
