import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { docsFile, tidy, writeSection } from "../page.js";
import { writeLineChart } from "../plot.js";
import { installPi } from "./contestants/pi-package.js";
import { describeMachine, describePeers, render } from "./document.js";
import { isMet } from "./figures.js";
import { PARTS, readOptions } from "./options.js";

const { parts, settings, write } = readOptions();
if (parts.some((name) => PARTS[name].needsPeers)) installPi();

const scratch = mkdtempSync(join(tmpdir(), "ctxengine-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
process.on("SIGINT", () => process.exit(130));

for (const name of parts) {
  console.log(`## ${name}\n`);
  const start = performance.now();
  const { run, needsPeers } = PARTS[name];
  const result = await run({ ...settings, scratch: join(scratch, name) });
  const { published, printed } = render(
    result,
    needsPeers ? `${describeMachine()} ${describePeers()}` : describeMachine(),
  );
  console.log(`${await tidy(printed)}\nIt took ${Math.round((performance.now() - start) / 1_000)} s.\n`);
  if (result.targets?.some((target) => !isMet(target))) process.exitCode = 1;
  if (!write) continue;
  await writeSection(docsFile("performance.md"), name, published);
  if (result.chart) await writeLineChart(docsFile("images/cost.svg"), result.chart);
}
