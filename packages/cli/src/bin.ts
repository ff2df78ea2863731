#!/usr/bin/env node
import { describeError } from "./output/errors.js";
import { createProgram } from "./program.js";

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

// The repository's `start` script runs in its root, wherever the user typed it, and pnpm passes a `--` on.
const { INIT_CWD, npm_package_name: owner, npm_lifecycle_event: script } = process.env;
const isStartScript = owner === "ctxengine" && script === "start";
if (isStartScript && INIT_CWD) process.chdir(INIT_CWD);

try {
  await createProgram().parseAsync(process.argv.filter((word) => !isStartScript || word !== "--"));
} catch (error) {
  console.error(process.env.CTXENGINE_DEBUG ? error : `ctxengine: ${describeError(error)}`);
  process.exitCode = 1;
}
