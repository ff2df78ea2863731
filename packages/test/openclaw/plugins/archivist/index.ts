// A plugin as they are written for OpenClaw 2026.6: TypeScript, with a store of its own and a summarizer.
import { definePluginEntry, type OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
import { Archivist } from "./src/archivist.js";

export default definePluginEntry({
  id: "archivist-plugin",
  name: "Archivist",
  description: "Builds every prompt from its own archive.",
  register(api: OpenClawPluginApi) {
    const archivist = new Archivist(api);
    api.registerContextEngine("archivist", () => archivist);
    api.registerTool((context) => ({
      name: "archive_count",
      label: "Count",
      description: "Counts the archived messages.",
      parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: `${archivist.count(context.sessionId)}` }] }),
    }));
    api.on("before_reset", () => {});
    api.registerCommand({
      name: "archive",
      description: "Shows the archive.",
      handler: () => ({ text: "" }),
    });
  },
});
