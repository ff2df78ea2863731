import { createHash } from "node:crypto";
import { mapPaced } from "@ctxengine/plugin-sdk/internal";
import { script, style } from "ctxengine:inspector-page";
import type { InspectorData } from "./data.js";

const VALUES_AT_ONCE = 64;

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/**
 * A self-contained page. Its content security policy allows only its own script, and at most requests to its own
 * server.
 */
export function pageWith(body: string, mayAskServer = false): string {
  const policy = `default-src 'none'; ${mayAskServer ? "connect-src 'self'; " : ""}img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ctxengine inspector</title>
<style>${style}</style>
</head>
<body>
${body}
<script>${script}</script>
</body>
</html>
`;
}

/**
 * Like `JSON.stringify`, but yields to the event loop within long lists. "<" is escaped, so no text can close the
 * script element.
 */
async function writeJson(value: unknown, parts: string[]): Promise<void> {
  const atOnce = (each: unknown): string => JSON.stringify(each).replaceAll("<", "\\u003c");
  if (typeof value !== "object" || value === null) return void parts.push(atOnce(value));
  const isList = Array.isArray(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  parts.push(isList ? "[" : "{");
  if (isList && members.length > VALUES_AT_ONCE)
    await mapPaced(value, (each, index) => parts.push(index > 0 ? "," : "", atOnce(each)), VALUES_AT_ONCE);
  else
    for (const [index, [key, member]] of members.entries()) {
      parts.push(index > 0 ? "," : "", isList ? "" : `${atOnce(key)}:`);
      await writeJson(member, parts);
    }
  parts.push(isList ? "]" : "}");
}

export async function renderPage(data: InspectorData): Promise<string> {
  const json: string[] = [];
  await writeJson(data, json);
  return pageWith(
    `<noscript>The inspector needs JavaScript.</noscript>
<div id="app"></div>
<script id="data" type="application/json">${json.join("")}</script>`,
    data.awaitsMeasures,
  );
}
