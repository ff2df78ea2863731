import { createContextHost } from "@ctxengine/core";
import { tempFolder } from "@ctxengine/test/files";
import { expect, it } from "vitest";
import { loadEngine } from "../src/host/load-engine.js";
import { loadPluginsOf } from "../src/host/setup.js";
import { brittlePlugin, ctxengine } from "./support/command.js";

async function toolsOf(options) {
  const host = createContextHost({ strict: true, ...options });
  try {
    const session = await host.session("chat");
    await session.assemble({ pending: [{ role: "user", content: "Hello" }] });
    return (await session.tools()).map(({ name }) => name);
  } finally {
    await host.dispose();
  }
}

it.each(["summarizing+rag", "working-set+rag+summarizing"])(
  "combines %s, also in a config's slot",
  async (id) => {
    const config = { plugins: { slots: { contextEngine: id } } };
    for (const options of [
      { engine: await loadEngine(id) },
      { config, plugins: await loadPluginsOf(config, "host.json") },
    ])
      expect(await toolsOf(options)).toEqual(expect.arrayContaining(["expand_summary", "search_history"]));
  },
);

it("gives each part the settings of its own entry", async () => {
  const config = { plugins: { entries: { rag: { config: { recallTokens: -1 } } } } };
  await expect(toolsOf({ engine: await loadEngine("summarizing+rag"), config })).rejects.toThrow(
    /rag.config.recallTokens/,
  );
});

it.each([
  ["legacy+rag", 'Cannot combine "legacy"'],
  ["rag+rag", 'two stages have the id "rag"'],
  ["rag+nothing-here", 'Cannot load the engine "nothing-here"'],
])("refuses %s", (spec, complaint) => expect(loadEngine(spec)).rejects.toThrow(complaint));

it("keeps what a plugin prints out of a command's JSON", () => {
  const printing = `console.log("loaded");\n${brittlePlugin(0).replace(/throw .*/, 'process.stdout.write("called");')}`;
  const cwd = tempFolder({
    "plugin.mjs": printing,
    "chat.json": JSON.stringify(["user", "assistant"].map((role) => ({ role, content: "Hello." }))),
  });
  for (const command of ["replay chat.json --engine", "doctor --engine", "check --runs 1"]) {
    const { stdout, stderr } = ctxengine([...command.split(" "), "./plugin.mjs", "--json"], { cwd });
    expect(JSON.parse(stdout), command).toBeTypeOf("object");
    expect(stderr, command).toContain("loaded");
  }
});
