import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { PARTS } from "../src/speed/options.js";

const command = fileURLToPath(new URL("../dist/speed.js", import.meta.url));
const bench = (...args: string[]) => spawnSync(process.execPath, [command, ...args], { encoding: "utf8" });

it("runs every part against the built host and the real peers", () => {
  const { stdout, stderr } = bench("--smoke", "--engine", "rag", ...Object.keys(PARTS));
  expect(stdout.match(/^It took/gm), stderr).toHaveLength(Object.keys(PARTS).length);
  expect(stdout).toMatch(/^\| splitMessages +\| [\d.]+ /m);
  expect(stdout).not.toMatch(/NaN|undefined|∞/);
});

it("refuses an unknown part, and names the parts", () => {
  const { status, stderr } = bench("truns");
  expect(status).toBe(2);
  expect(stderr).toMatch(/'truns'[^]*turns, million/);
});
