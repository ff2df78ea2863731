import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeOpenClawManifest } from "@ctxengine/plugin-sdk/manifest";
import { LONG } from "@ctxengine/test/long";
import { FACT, longMessage, QUESTION } from "@ctxengine/test/openclaw/conversation";
import { WINDOW } from "@ctxengine/test/openclaw/mock";
import { NEWER, OLDER, startOpenClaw } from "@ctxengine/test/openclaw/openclaw";
import { examplesOf } from "@ctxengine/test/workspace";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const RULE = "From now on, answer in French.";
const built = (folder) => join(import.meta.dirname, "../../..", folder, "dist/index.js");

/** OpenClaw masks well-known keys in what it stores, which would hide a leak of the history. */
const KEY = "harbour-7714";
const TOOLS = ["expand_summary", "compact_context", "search_history"];
const GUIDE = examplesOf("docs/engine-authors.md").find((code) => code.includes("redact"));

/** Three packages that were bundled apart, the guide's stage, and two of the user's own. */
const SOURCE = `
import { stage as recall } from "${built("engines/rag")}";
import { stage as summaries } from "${built("engines/summarizing")}";

const tally = {
  id: "tally",
  onCut(evicted, previous) {
    const state = (previous?.state ?? 0) + evicted.length;
    return { text: state + " messages are out of view.", state };
  },
};
const noting = { id: "noting", afterRound: (view) => "NOTE ON " + view.at(-1).content[0].text };

${GUIDE.replace("SECRETS = [", "$&/harbour-\\d+/g,").replace("[redact]", "[redact, noting, summaries(), recall(), tally]")}
`;

const folder = mkdtempSync(join(tmpdir(), "ctxengine-stages-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

beforeAll(async () => {
  await build({
    stdin: { contents: SOURCE, resolveDir: folder, loader: "ts" },
    alias: { "@ctxengine/plugin-sdk": built("packages/plugin-sdk") },
    outfile: join(folder, "dist/index.js"),
    bundle: true,
    format: "esm",
    platform: "node",
    external: ["@huggingface/transformers"],
  });
  const openclaw = { extensions: ["./dist/index.js"] };
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ name: "combined", version: "1.0.0", type: "module", openclaw }),
  );
  await writeOpenClawManifest(folder);
});

// With no gateway, each turn has a process of its own, which takes OpenClaw 20 seconds to start.
const SETUPS = [
  [NEWER, "a gateway"],
  ...(LONG
    ? [
        [NEWER, "no gateway"],
        [OLDER, "no gateway"],
      ]
    : []),
];

describe.each(SETUPS)("in OpenClaw %s with %s", (release, mode) => {
  let openClaw;
  beforeAll(async () => {
    openClaw = await startOpenClaw(release, { tools: TOOLS });
    openClaw.link("redact", folder);
    if (mode === "a gateway") await openClaw.startGateway();
  });
  afterAll(() => openClaw?.close());

  it.runIf(release === NEWER)("summaries, recall and a third stage compact by themselves", async () => {
    const day = (name) => Array.from({ length: 10 }, (_, part) => longMessage(`${name} ${part}`)).join("\n");
    await openClaw.say(`${RULE} ${FACT}\n${day("one")}`);
    await openClaw.say(day("two"));
    const requests = await openClaw.say(QUESTION);

    // One request, so nothing was refused first.
    expect(requests).toHaveLength(1);
    const [{ text, tokens, tools: offered }] = requests;
    expect(tokens).toBeLessThan(WINDOW * 0.75);
    expect(offered).toEqual(expect.arrayContaining(TOOLS));
    expect(text).not.toContain(day("one"));
    const [head] = /<conversation_summary>[^]*<\/conversation_summary>/.exec(text);
    for (const part of ["MOCK-SUMMARY", "messages are out of view.", RULE]) expect(head).toContain(part);
    expect(/<recalled>[^]*<\/recalled>/.exec(text)[0]).toContain(FACT);
  });

  it("the guide's stage hides a key, and a round's note comes in its own turn", async () => {
    openClaw.startSession();
    writeFileSync(join(openClaw.folder, "workspace", "settings.txt"), `Billing uses ${KEY} today.`);

    const read = { tool: "read", arguments: { path: "settings.txt" } };
    const requests = [
      ...(await openClaw.say(`Is ${KEY} in settings.txt?`, read)),
      ...(await openClaw.say("Thanks.")),
    ];
    expect(requests).toHaveLength(3);
    expect(JSON.stringify(requests)).not.toContain(KEY);
    for (const { text } of requests) expect(text).toContain("Is [secret] in settings.txt?");
    for (const { text } of requests.slice(1))
      expect(text.match(/(?:NOTE ON )?Billing uses \S+/g)).toEqual([
        "Billing uses [secret]",
        "NOTE ON Billing uses [secret]",
      ]);
  });
});
