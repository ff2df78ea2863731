import { spawn } from "node:child_process";
import { expect, onTestFinished, vi } from "vitest";
import { freePort } from "./free-port.js";

const { CI, CTXENGINE_LLAMA_SERVER: program = "", CTXENGINE_SUMMARIZER_MODEL: model = "" } = process.env;

export const LACKS_LLAMA = !CI && !program;

/** A real llama.cpp server with a small model, until the test ends. */
export async function startServer(window, ...more) {
  expect(program, "source .ci/setup/summarizer.sh first").not.toBe("");
  const port = await freePort();
  const args = [
    "-m",
    model,
    ...`--host 127.0.0.1 --port ${port} -c ${window} -np 1 -t 1`.split(" "),
    ...more,
  ];
  const server = spawn(program, args, { stdio: "ignore" });
  onTestFinished(() => void server.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).ok).toBe(true), { timeout: 60_000 });
  return url;
}
