// Prints "N passed, N failed" for the checks and for vitest's JSON reports, and fails if anything failed.
import { existsSync, readFileSync } from "node:fs";

const [checksPassed, checksFailed, ...reports] = process.argv.slice(2);
let passed = Number(checksPassed);
let failed = Number(checksFailed);

for (const path of reports) {
  const report = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  passed += report?.numPassedTests ?? 0;
  // A run can fail with no failed test: a build error, a file that does not load, an unhandled rejection.
  failed += report?.numFailedTests || (!report || existsSync(`${path}.failed`) ? 1 : 0);
}

console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
