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
import { expect, it, onTestFinished } from "vitest";

const RULE = "From now on, answer in French.";
const built = (folder) => join(import.meta.dirname, "../../..", folder, "dist/index.js");

/** Three packages that were bundled apart, and a stage of the user's own. */
const SOURCE = `
import { stage as recall } from "${built("engines/rag")}";
import { stage as summaries } from "${built("engines/summarizing")}";
import { windowEngine } from "${built("packages/plugin-sdk")}";

const tally = {
  id: "tally",
  onCut(evicted, previous) {
    const state = (previous?.state ?? 0) + evicted.length;
    return { text: state + " messages are out of view.", state };
  },
};
export default windowEngine({ id: "combined", stages: [summaries(), recall(), tally] });
`;

async function pluginFolder(source) {
  const folder = mkdtempSync(join(tmpdir(), "ctxengine-stages-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  await build({
    stdin: { contents: source, resolveDir: folder, loader: "ts" },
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
  return folder;
}

it("summaries, recall and a third stage compact by themselves in OpenClaw", async () => {
  const folder = await pluginFolder(SOURCE);
  const tools = ["expand_summary", "compact_context", "search_history"];
  const openClaw = await startOpenClaw(NEWER, { tools });
  onTestFinished(() => openClaw.close());
  openClaw.link("combined", folder);

  const day = (name) => Array.from({ length: 10 }, (_, part) => longMessage(`${name} ${part}`)).join("\n");
  await openClaw.say(`${RULE} ${FACT}\n${day("one")}`);
  await openClaw.say(day("two"));
  const requests = await openClaw.say(QUESTION);

  // One request, so nothing was refused first.
  expect(requests).toHaveLength(1);
  const [{ text, tokens, tools: offered }] = requests;
  expect(tokens).toBeLessThan(WINDOW * 0.75);
  expect(offered).toEqual(expect.arrayContaining(tools));
  expect(text).not.toContain(day("one"));
  const [head] = /<conversation_summary>[^]*<\/conversation_summary>/.exec(text);
  for (const part of ["MOCK-SUMMARY", "messages are out of view.", RULE]) expect(head).toContain(part);
  expect(/<recalled>[^]*<\/recalled>/.exec(text)[0]).toContain(FACT);
});

it.each(LONG ? [NEWER, OLDER] : [NEWER])(
  "the guide's stage hides a key in OpenClaw %s, and a round's note comes in its own turn",
  async (release) => {
    // OpenClaw masks well-known keys in what it stores, which would hide a leak of the history.
    const key = "harbour-7714";
    const guide = examplesOf("docs/engine-authors.md").find((code) => code.includes("redact"));
    const noting = `{ id: "noting", afterRound: (view) => "NOTE ON " + view.at(-1).content[0].text }`;
    const openClaw = await startOpenClaw(release);
    onTestFinished(() => openClaw.close());
    openClaw.link(
      "redact",
      await pluginFolder(
        guide.replace("SECRETS = [", "$&/harbour-\\d+/g,").replace("[redact]", `[redact, ${noting}]`),
      ),
    );
    writeFileSync(join(openClaw.folder, "workspace", "settings.txt"), `Billing uses ${key} today.`);

    const read = { tool: "read", arguments: { path: "settings.txt" } };
    const requests = [
      ...(await openClaw.say(`Is ${key} in settings.txt?`, read)),
      ...(await openClaw.say("Thanks.")),
    ];
    expect(requests).toHaveLength(3);
    expect(JSON.stringify(requests)).not.toContain(key);
    for (const { text } of requests) expect(text).toContain("Is [secret] in settings.txt?");
    for (const { text } of requests.slice(1))
      expect(text.match(/(?:NOTE ON )?Billing uses \S+/g)).toEqual([
        "Billing uses [secret]",
        "NOTE ON Billing uses [secret]",
      ]);
  },
);
