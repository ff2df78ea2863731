import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Refusal, startProvider } from "@ctxengine/test/provider";
import { describe, expect, it, onTestFinished } from "vitest";
import { runChat } from "../src/chat/run.js";

/** `chat(lines, options?)` runs the command once on piped input. Runs share a server and a store. */
async function setUp(api, settings) {
  const provider = await startProvider(settings);
  const folder = mkdtempSync(join(tmpdir(), "ctxengine-chat-"));
  onTestFinished(() => {
    provider.close();
    rmSync(folder, { recursive: true });
  });
  async function chat(lines, options) {
    const output = new PassThrough();
    const printed = text(output);
    const given = {
      url: provider.url,
      model: "test",
      api,
      window: 4_000,
      session: "chat",
      store: join(folder, "store"),
      ...options,
    };
    const succeeded = await runChat(given, Readable.from(lines.map((line) => `${line}\n`)), output);
    output.end();
    return { succeeded, printed: await printed };
  }
  return { provider, folder, chat, lastRequest: () => JSON.stringify(provider.requests.at(-1)) };
}

const longTalk = Array.from({ length: 30 }, (_, turn) => `Please say ${`item ${turn} `.repeat(25)}`);

describe.each(["openai", "anthropic"])("chat through the %s API", (api) => {
  it("streams a reply with a gauge, and resumes the session", async () => {
    const { chat, provider, lastRequest } = await setUp(api);
    const first = await chat(["Please say hello", "/exit", "Please say never"]);
    expect(first.printed).toMatch(/^Starting "chat".*\nhello\n░+ \d+% · \d+ of 3,000 tokens · legacy\n$/);
    expect((await chat(["Please say again"])).printed).toMatch(
      /^Resuming "chat".*\nLast message: hello\nagain\n/,
    );
    expect(lastRequest()).toContain("Please say hello");
    expect(provider.requests.map(({ stream }) => stream)).toEqual([true, true]);
  });

  it("keeps a pin through /compact, and passes the focus on", async () => {
    const { chat, provider, lastRequest } = await setUp(api);
    const { printed, succeeded } = await chat([
      "/pin I am vegan.",
      ...longTalk.slice(0, 12),
      "/compact the prices",
      "/context",
      "Please say a",
    ]);
    expect(succeeded).toBe(true);
    expect(printed).toMatch(/Compacted [\d,]+ tokens to/);
    expect(printed).toMatch(/summaries +[1-9]/);
    expect(printed).not.toContain("SUMMARY");
    expect(JSON.stringify(provider.requests.at(-2))).toContain("the prices");
    expect(lastRequest()).toMatch(/SUMMARY.*I am vegan\./);
    expect(JSON.parse(lastRequest()).messages.length).toBeLessThan(16);
  });

  it("recovers when the server's window is smaller than it was told", async () => {
    const { chat } = await setUp(api, { window: 2_000 });
    const { printed, succeeded } = await chat(longTalk);
    expect(printed).toContain("The server refused");
    expect(succeeded).toBe(true);
  });

  it("reads the shared folder, and nothing hidden or outside it", async () => {
    const { chat, folder, provider } = await setUp(api);
    const files = join(folder, "shared");
    mkdirSync(files);
    writeFileSync(join(files, "a.txt"), "tea \u001b[2Jtime");
    for (const path of ["outside", "shared/.hidden"]) writeFileSync(join(folder, path), "private");
    symlinkSync(join(folder, "outside"), join(files, "link"));
    const { printed } = await chat(
      ["a.txt", "../outside", "link", ".hidden"].map(
        (path) => `Please call read ${JSON.stringify({ path })}`,
      ),
      { files },
    );
    expect(printed).toContain("Found: tea [2Jtime");
    expect(printed.match(/Found: \S+ is hidden, or outside/g)).toHaveLength(3);
    expect(JSON.stringify(provider.requests)).not.toContain("private");
  });
});

it("changes the engine, and stays as it was after a bad line", async () => {
  const { chat, lastRequest } = await setUp("openai");
  const { printed, succeeded } = await chat([
    "/pin",
    "Please say a",
    "/engine nope",
    "/nope",
    "/engine rolling-window",
    "Please say b",
  ]);
  expect(printed).toContain("There is no message to pin");
  expect(printed).toMatch(/^Error: .*"nope".*built-in engines are legacy/m);
  expect(printed).toContain("There is no command /nope");
  expect(printed).toMatch(/\nb\n.*rolling-window\n$/);
  expect(lastRequest()).toContain("Please say a");
  expect(succeeded).toBe(false);
});

it("reports the server's error, and goes on", async () => {
  const { chat, provider } = await setUp("openai");
  provider.onRequest = () => {
    if (provider.requests.length === 1) throw new Refusal({ error: { message: "No such model" } }, 404);
  };
  expect((await chat(["Please say a", "Please say b"])).printed).toMatch(/Error: 404 No such model\nb\n/);
  await expect(chat([], { keyEnv: "CTXENGINE_UNSET_KEY" })).rejects.toThrow(
    "CTXENGINE_UNSET_KEY holds no API key",
  );
});
