import { createContextHost } from "@ctxengine/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import workingSet from "../src/index.js";
import { round } from "./support.js";

/** The long run uses large inputs, and also compares each one's CPU time with that of ordinary text of its size. */
const LONG = process.env.CTXENGINE_LONG === "1";
const CHARACTERS = LONG ? 400_000 : 8_000;
const MAX_TIMES_DEARER = 10;

/** What the parsers look for. `#` becomes a number that counts up. */
const PIECES = [
  ["\n", " ", "\t", "a", ".", "/", "\\", "'", '"', "(", "[", "{", "`", "<", "*", ":", "-", "#", "a.b"],
  ["<system-reminder>", "</output>", "Output: ", "[lines ", "… truncated ", "x was modified ", "\n   # x"],
  ["\nsrc/f#.ts:#:let a# = 1;", "\nsrc/f.ts:#:let a# = 1;", "\n#\tlet same = 1;", "\n#:x", "[user] "],
  ["\n*** Update File: f#.ts", "\n*** Delete File: f#.ts", "\n@@", "\n-let same = 1;", "\n+let b# = 2;"],
  ["\n--- a/f#.ts\n+++ b/f#.ts", "\n<<<<<<< SEARCH\n", "\n=======\n", "\n>>>>>>> REPLACE"],
  [
    "cat <<E\n",
    "; echo x",
    " | head",
    " && cd a",
    "; rm f#.ts",
    " s/[a",
    " f#.ts",
    "sort ",
    "tools.a(",
    "text(",
  ],
].flat();
const CALLS = [
  (text) => round("Bash", { command: "make" }, text),
  (text) => round("Bash", { command: "cat f.ts" }, text),
  (text) => round("Bash", { command: "grep -rn let src" }, text),
  (text) => round("Bash", { command: text }, "ok"),
  (text) => round("Read", { file_path: "f.ts" }, text),
  (text) => round("Read", { file_path: text }, "no"),
  (text) => round("Write", { file_path: "f.ts", content: text }, "Created."),
  (text) => round("Edit", { file_path: "f.ts", old_string: text, new_string: `${text};` }, "Updated."),
  (text) => round("replace_in_file", { path: "f.ts", diff: text }, "Updated."),
  (text) => round("apply_patch", { input: `*** Begin Patch\n*** Update File: f.ts${text}` }, "Done!"),
  (text) => round("exec", { input: `await tools.a(1);${text}` }, "Script completed"),
  (text) => [{ role: "user", content: text }],
];
const KNOWN_FILE = round("Read", { file_path: "f.ts" }, "let same = 1;\n".repeat(CHARACTERS / 200));

function repeated(pieces) {
  const unit = pieces.join("");
  return Array.from({ length: CHARACTERS / unit.length }, (_, at) => unit.replaceAll("#", `${at + 1}`)).join(
    "",
  );
}

async function cpuOfCutting(messages) {
  const host = createContextHost({ engine: workingSet, tokenBudget: 2_000, strict: true });
  const session = await host.session("fuzz");
  const filler = round("Bash", { command: "ls" }, "a file\n".repeat(1_000));
  await session.append([{ role: "user", content: "Go." }, ...KNOWN_FILE, ...messages, ...filler]);
  await session.append([{ role: "user", content: "Go on." }]);
  const before = process.cpuUsage();
  const { report } = await session.assemble();
  const { user, system } = process.cpuUsage(before);
  await host.dispose();
  expect([report.compactions.length > 0, report.degraded]).toEqual([true, []]);
  return user + system;
}

it(
  "reads any call and result without a crash or a stall",
  { timeout: LONG ? 3_600_000 : undefined },
  async () => {
    const ordinary = CALLS[4](repeated(["\n#\tconst value# = compute(#);"]));
    const usual = Math.max(await cpuOfCutting(ordinary), await cpuOfCutting(ordinary));
    const texts = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(fc.nat(CALLS.length - 1), texts, async (call, pieces) => {
        const cpu = await cpuOfCutting(CALLS[call](`x${repeated(pieces)}x`));
        if (LONG) expect(cpu / usual).toBeLessThan(MAX_TIMES_DEARER);
      }),
      { seed: 5, numRuns: LONG ? 1_000 : 100, endOnFailure: true },
    );
  },
);
