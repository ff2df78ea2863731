#!/usr/bin/env node
import { describeError } from "./describe-error.js";
import { createProgram } from "./program.js";

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  console.error(process.env.CTXENGINE_DEBUG ? error : `ctxengine: ${describeError(error)}`);
  process.exitCode = 1;
}
