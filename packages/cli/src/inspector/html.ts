import { createHash } from "node:crypto";
import { mapPaced } from "@ctxengine/plugin-sdk/internal";
import { script, style } from "ctxengine:inspector-page";
import type { InspectorData } from "./data.js";

const VALUES_AT_ONCE = 64;

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** A page that needs no network, and whose policy lets it run no script but its own, and at most ask its own server. */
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

/** As `JSON.stringify`, but a long list is written in slices. Without a "<", no text can end the element. */
async function toJson(value: unknown): Promise<string> {
  const atOnce = (each: unknown): string => JSON.stringify(each).replaceAll("<", "\\u003c");
  if (typeof value !== "object" || value === null) return atOnce(value);
  if (Array.isArray(value) && value.length > VALUES_AT_ONCE)
    return `[${(await mapPaced(value, atOnce, VALUES_AT_ONCE)).join()}]`;
  const members: string[] = [];
  for (const [key, member] of Object.entries(value))
    if (member !== undefined)
      members.push((Array.isArray(value) ? "" : `${atOnce(key)}:`) + (await toJson(member)));
  return Array.isArray(value) ? `[${members.join()}]` : `{${members.join()}}`;
}

export async function renderPage(data: InspectorData): Promise<string> {
  return pageWith(
    `<noscript>The inspector needs JavaScript.</noscript>
<div id="app"></div>
<script id="data" type="application/json">${await toJson(data)}</script>`,
    data.awaitsMeasures,
  );
}
