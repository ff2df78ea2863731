import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { writeLineChart } from "../plot.js";
import { installPi } from "./contestants/pi-package.js";
import { describeMachine, describePeers, render, withSection } from "./document.js";
import { isMet } from "./figures.js";
import { PARTS, readOptions } from "./options.js";
import { benchFile } from "./paths.js";

const PAGE = fileURLToPath(benchFile("../../docs/performance.md"));
const PLOT = fileURLToPath(benchFile("../../docs/images/cost.svg"));

const tidy = async (markdown: string): Promise<string> =>
  format(markdown, { ...(await resolveConfig(PAGE)), parser: "markdown" });

const { parts, settings, write } = readOptions(process.argv.slice(2));
if (parts.some((name) => PARTS[name].needsPeers)) installPi();

const scratch = mkdtempSync(join(tmpdir(), "ctxengine-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
process.on("SIGINT", () => process.exit(130));

for (const name of parts) {
  console.log(`## ${name}\n`);
  const start = performance.now();
  const { run, needsPeers } = PARTS[name];
  const findings = await run({ ...settings, scratch: join(scratch, name) });
  const markdown = render(
    findings,
    needsPeers ? `${describeMachine()} ${describePeers()}` : describeMachine(),
  );
  console.log(`${await tidy(markdown)}\nIt took ${Math.round((performance.now() - start) / 1_000)} s.\n`);
  if (findings.targets?.some((target) => !isMet(target))) process.exitCode = 1;
  if (!write) continue;
  writeFileSync(PAGE, await tidy(withSection(readFileSync(PAGE, "utf8"), name, markdown)));
  if (findings.chart) await writeLineChart(PLOT, findings.chart);
}
