#!/usr/bin/env node
// Usage: ctxengine-manifest [CONFIG_JSON], in a built engine package.
// It is not in dist, because a package manager links a command only if its file is there at install.
import { writeOpenClawManifest } from "../dist/manifest.js";

try {
  await writeOpenClawManifest(".", JSON.parse(process.argv[2] ?? "{}"));
} catch (error) {
  console.error(`ctxengine-manifest: ${error.message}`);
  process.exitCode = 1;
}
