import { createHash } from "node:crypto";
import { script, style } from "ctxengine:inspector-page";
import type { InspectorData } from "./data.js";

const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** One page that needs no network, and whose policy lets it reach none and run no script but its own. */
export function renderPage(data: InspectorData): string {
  const policy = `default-src 'none'; img-src data:; style-src ${hashOf(style)}; script-src ${hashOf(script)}`;
  // Without a "<", no text of the transcript can end the element.
  const json = JSON.stringify(data).replaceAll("<", "\\u003c");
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
<noscript>The inspector needs JavaScript.</noscript>
<div id="app"></div>
<script id="data" type="application/json">${json}</script>
<script>${script}</script>
</body>
</html>
`;
}
