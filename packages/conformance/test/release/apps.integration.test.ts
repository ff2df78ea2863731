import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createContextHost } from "@ctxengine/core";
import { textOf } from "@ctxengine/plugin-sdk";
import { postgresStore } from "@ctxengine/store-postgres";
import { Refusal, startProvider } from "@ctxengine/test/provider";
import { PUBLISHED, ROOT, run } from "@ctxengine/test/workspace";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";

const POSTGRES = process.env.CTXENGINE_POSTGRES_URL;
const scratch = mkdtempSync(join(tmpdir(), "ctxengine-apps-"));
const app = join(scratch, "app");
const libraries = PUBLISHED.filter(({ name }) => !["cli", "conformance", "openclaw", "proxy"].includes(name));
const USED = {
  engines: ["rag", "rolling-window", "summarizing", "working-set"],
  worker: { slices: 3, failure: null },
  compaction: { degraded: [], statuses: ["applied"] },
  knowsModel: 128_000,
  pdf: 3 * 2_300 + 4,
  audio: 10 * 32 + 4,
};
process.env.NEXT_TELEMETRY_DISABLED = "1";

beforeAll(async () => {
  const filters = libraries.flatMap(({ manifest }) => ["--filter", manifest.name]);
  await run(ROOT, "pnpm", "--recursive", ...filters, "pack", "--pack-destination", scratch);
  cpSync(join(ROOT, "docs/examples/nextjs-chat"), app, { recursive: true });
  cpSync(join(import.meta.dirname, "every-package.mjs"), join(app, "every-package.mjs"));
  const tarballs = libraries.map(({ name, manifest }) => `../ctxengine-${name}-${manifest.version}.tgz`);
  await run(app, "npm", "install", "--no-audit", "--prefer-offline", ...tarballs);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

it.each(["cjs", "esm"])("bundles with esbuild as %s, and runs with no node_modules", async (format) => {
  const outfile = join(scratch, `bundle.${format === "cjs" ? "cjs" : "mjs"}`);
  const contents = `import { useEveryPackage } from "./every-package.mjs";
    useEveryPackage().then((used) => console.log(JSON.stringify(used)));`;
  const stdin = { contents, resolveDir: app };
  const { warnings } = await build({ stdin, bundle: true, minify: true, platform: "node", format, outfile });
  expect(warnings).toEqual([]);
  expect(JSON.parse(await run(scratch, process.execPath, outfile))).toEqual(USED);
});

it("loads with require", async () => {
  const script = `require("@ctxengine/store-postgres");
    require("./every-package.mjs").useEveryPackage().then((used) => console.log(JSON.stringify(used)));`;
  expect(JSON.parse(await run(app, process.execPath, "--input-type=commonjs", "-e", script))).toEqual(USED);
});

describe.runIf(POSTGRES)("the Next.js example", () => {
  const database = `example_${randomUUID().replaceAll("-", "")}`;
  const connectionString = POSTGRES && new URL(database, POSTGRES).href;
  const sql = (command) => run(scratch, "psql", POSTGRES, "-c", command);
  let [provider, server, origin, browser, host] = [];
  let log = "";

  beforeAll(async () => {
    mkdirSync(join(app, "app/used"));
    const route = `import { useEveryPackage } from "../../every-package.mjs";
      export const POST = async () => Response.json(await useEveryPackage());`;
    writeFileSync(join(app, "app/used/route.js"), route);
    expect(await run(app, "npm", "run", "build")).not.toMatch(/warning|critical/i);
    // What runs is what was bundled.
    rmSync(join(app, "node_modules/@ctxengine"), { recursive: true });

    await sql(`create database ${database}`);
    host = createContextHost({ store: postgresStore({ connectionString }) });
    provider = await startProvider();
    const env = {
      DATABASE_URL: connectionString,
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: "none",
      SILENCE_MS: "4000",
    };
    const command = ["node_modules/next/dist/bin/next", "start", "--hostname", "127.0.0.1", "--port", "0"];
    server = spawn(process.execPath, command, { cwd: app, env: { ...process.env, ...env } });
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += text));
    await vi.waitFor(() => expect(log).toContain("Ready"), 60_000);
    [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(log);
    browser = await chromium.launch({
      executablePath: process.env.CTXENGINE_CHROMIUM ?? "/usr/bin/chromium",
    });
  });
  afterAll(async () => {
    await browser?.close();
    if (server?.kill("SIGKILL")) await once(server, "exit");
    provider?.close();
    await host?.dispose();
    await sql(`drop database if exists ${database} with (force)`);
  });

  const button = (page, name) => page.getByRole("button", { name, exact: true });
  const visit = (page, address) => page.goto(address, { waitUntil: "networkidle" });

  async function signIn(user) {
    const page = await (await browser.newContext()).newPage();
    await visit(page, origin);
    await button(page, `Sign in as ${user}`).click();
    await page.getByText(`Chats of ${user}`).waitFor();
    return page;
  }

  async function send(page, text) {
    await page.getByLabel("Message").fill(text);
    await button(page, "Send").click();
  }

  /** Waits until no reply is on its way, and the page shows just these messages. */
  async function expectShown(page, texts) {
    const state = async () => [
      await page.locator("article p").allTextContents(),
      await button(page, "Stop").isDisabled(),
    ];
    await expect.poll(state).toEqual([texts, true]);
  }

  async function stored(user, branch) {
    const [{ sessionKey }] = await host.listSessions({ scope: user });
    const session = await host.session(sessionKey, { scope: user });
    return (await session.history({ branch })).map(textOf);
  }

  /** The texts that the model last got, and the type of each item that has none. */
  const lastInput = () =>
    provider.requests.at(-1).input.map(({ type, content }) => content?.[0]?.text ?? content ?? type);

  /** A user's only chat, after one turn. */
  async function startChat(user) {
    await host.deleteScope(user);
    const page = await signIn(user);
    await button(page, "New chat").click();
    await send(page, "Please say first");
    await expectShown(page, FIRST);
    return page;
  }

  async function openTab(page, address = page.url()) {
    const tab = await page.context().newPage();
    await visit(tab, address);
    return tab;
  }

  const FIRST = ["Please say first", "first"];
  const expectNotice = (page, text) => page.locator("main").getByRole("alert").getByText(text).waitFor();
  afterEach(async () => {
    Object.assign(provider, { stallsAt: undefined, onRequest: undefined, refusals: [] });
    await Promise.all(browser.contexts().map((context) => context.close()));
  });

  it("bundles every package", async () => {
    expect(await (await fetch(`${origin}/used`, { method: "POST" })).json()).toEqual(USED);
  });

  it("serves two users through send, stop, regenerate, edit, reload and deletion", async () => {
    const ada = await signIn("ada");
    await button(ada, "New chat").click();
    await send(ada, "Please look up A17");
    const opening = ["Please look up A17", "Found: Order A17 has shipped."];
    const round = [opening[0], "", "Order A17 has shipped.", opening[1]];
    await expectShown(ada, opening);
    expect(await stored("ada")).toEqual(round);

    provider.stallsAt = "slowly";
    await send(ada, "Please say slowlyTOEND!");
    await ada.getByText("slowly", { exact: true }).waitFor();
    await button(ada, "Stop").click();
    provider.stallsAt = undefined;
    await send(ada, "Please say one");
    const stopped = ["Please say slowlyTOEND!", "slowly [cut off]"];
    const stoppedAsStored = [stopped[0], "slowly\n [cut off]"];
    await expectShown(ada, [...opening, ...stopped, "Please say one", "one"]);
    expect(lastInput().slice(-4)).toEqual([stopped[0], "slowly", " [cut off]", "Please say one"]);

    await button(ada, "Regenerate").click();
    await expect
      .poll(() => stored("ada"))
      .toEqual([...round, ...stoppedAsStored, "Please say one", "one", "one"]);
    await expectShown(ada, [...opening, ...stopped, "Please say one", "one"]);

    await button(ada, "Edit").last().click();
    await send(ada, "Please say <b>two</b>");
    const edited = [...stopped, "Please say <b>two</b>", "<b>two</b>"];
    await expectShown(ada, [...opening, ...edited]);
    expect(JSON.stringify(provider.requests.at(-1))).not.toContain("say one");

    await visit(ada, ada.url());
    await expectShown(ada, [...opening, ...edited]);
    expect(await ada.locator("code").allTextContents()).toEqual(['lookup({"key":"A17"})']);

    const tab = await openTab(ada);

    const grace = await signIn("grace");
    await visit(grace, ada.url());
    await expectShown(grace, []);
    await send(grace, "Please say mine");
    await expectShown(grace, ["Please say mine", "mine"]);
    expect(JSON.stringify(provider.requests.at(-1))).not.toContain("A17");

    await visit(ada, origin);
    expect(await ada.locator("li").count()).toBe(1);
    await button(ada, "Delete my data").click();
    await expect.poll(() => ada.locator("li").count()).toBe(0);
    await send(tab, "Please say again");
    await expectNotice(tab, "changed elsewhere");
    await expectShown(tab, []);
    const dump = join(scratch, "dump.sql");
    await run(scratch, "pg_dump", connectionString, "--file", dump);
    expect(readFileSync(dump, "utf8")).toContain("Please say mine");
    expect(readFileSync(dump, "utf8")).not.toMatch(/Order A17|ada\//);

    expect(provider.refusals).toEqual([]);
    expect(log).not.toContain("ctxengine:");
  });

  it("goes on after a stop during a call's arguments", async () => {
    const ada = await startChat("ada");
    provider.stallsAt = "arguments.delta";
    await send(ada, "Please look up A17");
    await ada.locator("code").waitFor();
    await button(ada, "Stop").click();
    provider.stallsAt = undefined;
    await send(ada, "Please say on");
    await expectShown(ada, [...FIRST, "Please look up A17", " [cut off]", "Please say on", "on"]);
    expect(lastInput().slice(-3)).toEqual(["Please look up A17", " [cut off]", "Please say on"]);
    expect(provider.refusals).toEqual([]);
  });

  it("neither writes nor deletes for a user who signed in in another tab", async () => {
    await startChat("grace");
    const chat = await startChat("ada");
    const [home, other] = [await openTab(chat, origin), await openTab(chat, origin)];
    await button(other, "Sign in as grace").click();
    await other.getByText("Chats of grace").waitFor();

    await send(chat, "Please say secret");
    await expectNotice(chat, "Someone else has signed in");
    await button(home, "Delete my data").click();
    await expectNotice(home, "Nothing was deleted");
    expect(await host.listSessions({ scope: "grace" })).toHaveLength(1);
    expect([await stored("grace"), await stored("ada")]).toEqual([FIRST, FIRST]);
  });

  it("keeps finished turns across Back and Forward, and when a tab that is behind writes", async () => {
    const ada = await startChat("ada");
    await ada.goBack();
    await ada.getByText("Chats of ada").waitFor();
    await ada.goForward();
    await expectShown(ada, FIRST);

    const tab = await openTab(ada);
    await send(ada, "Please say second");
    const both = [...FIRST, "Please say second", "second"];
    await expectShown(ada, both);
    await send(tab, "Please say third");
    await expectNotice(tab, "changed elsewhere");
    await expectShown(tab, both);
    await button(tab, "Send").click();
    await expectShown(tab, [...both, "Please say third", "third"]);
    expect(await stored("ada", "current")).toEqual([...both, "Please say third", "third"]);
  });

  it("keeps a reply whose replacement fails or is stopped, and cancels an edit", async () => {
    const ada = await startChat("ada");
    async function expectKept() {
      await expectShown(ada, FIRST);
      await expect.poll(() => stored("ada", "current")).toEqual(FIRST);
    }
    provider.onRequest = () => Promise.reject(new Refusal({ error: { message: "No." } }));
    await button(ada, "Regenerate").click();
    await expectNotice(ada, "did not finish");
    await expectKept();

    Object.assign(provider, { onRequest: undefined, stallsAt: "slowly" });
    await button(ada, "Edit").click();
    await send(ada, "Please say slowlyTOEND!");
    await ada.getByText("slowly", { exact: true }).waitFor();
    await button(ada, "Stop").click();
    await expectKept();

    provider.stallsAt = undefined;
    await button(ada, "Cancel edit").click();
    await send(ada, "Please say more");
    await expectShown(ada, [...FIRST, "Please say more", "more"]);
  });

  it("says that it waits for a provider that hangs, gives up, and marks a reply that broke off", async () => {
    const ada = await startChat("ada");
    provider.onRequest = () => new Promise(() => {});
    await send(ada, "Please say nothing");
    await ada.getByText("Waiting for the model").waitFor();
    await expectNotice(ada, "did not finish");

    const answering = new Promise((resolve) => (provider.onRequest = (_, response) => resolve(response)));
    provider.stallsAt = "slowly";
    await send(ada, "Please say slowlyTOEND!");
    await ada.getByText("slowly", { exact: true }).waitFor();
    (await answering).end();
    await expectShown(ada, [...FIRST, "Please say nothing", "Please say slowlyTOEND!", "slowly [cut off]"]);
  });

  it("marks a reply that reached the output cap, also after a reload", async () => {
    const ada = await startChat("ada");
    provider.onRequest = (_, response) => {
      const write = response.write.bind(response);
      response.write = (event) =>
        write(
          event
            .replaceAll("response.completed", "response.incomplete")
            .replace(
              '"status":"completed","model"',
              '"incomplete_details":{"reason":"max_output_tokens"},$&',
            ),
        );
    };
    await send(ada, "Please say half");
    const capped = [...FIRST, "Please say half", "half [cut off]"];
    await expectShown(ada, capped);
    await visit(ada, ada.url());
    await expectShown(ada, capped);
    provider.onRequest = undefined;
    await send(ada, "Please say on");
    await expectShown(ada, [...capped, "Please say on", "on"]);
  });

  it("refuses a stranger, and a body that is no chat", async () => {
    const post = async (headers) =>
      (await fetch(`${origin}/api/chat`, { method: "POST", headers, body: "{" })).status;
    expect([await post({}), await post({ cookie: "user=ada" })]).toEqual([401, 400]);
  });
});
