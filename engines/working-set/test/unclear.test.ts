import { describe, expect, it } from "vitest";
import { codex, cut, excerptsIn, linesShown, listing, round } from "./support.js";

const PATH = "/repo/lib/ship.py";
const [HEAD, OLD, NEW] = ["def fee(weight):", "    return weight * 2", "    return weight * per_kilo"];
const FILE = [HEAD, OLD];
const read = round("read_file", { path: PATH }, FILE.join("\n"));
const edit = (result, more?) => round("edit_file", { path: PATH, old: OLD, new: NEW, ...more }, result);
const excerptsAfter = (messages) => excerptsIn(cut([...read, ...messages]).text);

describe("an edit's result with no error flag", () => {
  it.each([
    "The file was modified since you read it. Read it again.",
    "Backup created. Edit not applied.",
    "Replaced 0 occurrences.",
    '{"success":true,"replacements":0}',
    '{"failed":0,"applied":1}',
    "The linter failed, but the change was saved.",
    "The file was updated. The user modified your proposal before accepting it.",
    "Would have updated 1 line.",
    listing([HEAD, "    if not weight: raise Error()", NEW]),
    [HEAD, "    if not weight: return 0", NEW].join("\n"),
  ])("leaves neither line where it says %j", (result) => {
    expect(linesShown([...read, ...edit(result)], PATH)).toEqual([HEAD]);
  });

  it.each([
    "Updated. Errors remain in other files.",
    `The file has been updated. Here is a snippet:\n${listing(["# not changed by hand", NEW])}`,
    `--- a/ship.py\n+++ b/ship.py\n@@ -2 +2 @@\n-${OLD}\n+${NEW} # cannot be changed`,
  ])("is a success where it says %j", (result) => {
    expect(linesShown([...read, ...edit(result)], PATH)).toEqual([HEAD, NEW]);
  });

  it("changes nothing in a dry run", () => {
    expect(linesShown([...read, ...edit(`@@ -2 +2 @@\n+${NEW}`, { dryRun: true })], PATH)).toEqual(FILE);
  });
});

describe("a read", () => {
  const settings = ["{", '  "perKilo": 2.5', "}"];
  const result = (path, value) => round("readFile", { path }, JSON.stringify(value));

  it.each([
    [PATH, FILE],
    ["/repo/fees.json", settings],
  ])("of %s is taken out of the object around it", (path, lines) => {
    const content = lines.join("\n");
    expect(linesShown(result(path, { path, content }), path)).toEqual(lines);
    expect(linesShown(result(path, { success: true, content, size: 40 }), path)).toEqual(lines);
    expect(linesShown(result(path, { lines }), path)).toEqual([]);
    expect(linesShown(result(path, { encoding: "base64", content: btoa(content) }), path)).toEqual([]);
  });

  it("of a JSON file is the file", () => {
    expect(linesShown(round("readFile", { path: "a.json" }, settings.join("\n")), "a.json")).toEqual(
      settings,
    );
  });

  it.each([
    "Failed to open lib/ship.py: too many open files",
    "No such file: lib/ship.py",
    "FileNotFoundError: lib/ship.py",
    "Could not read the file.\nTry again.",
    'Traceback (most recent call last):\n  File "tool.py", line 3\nOSError: busy',
  ])("changes nothing where it says %j", (error) => {
    expect(linesShown([...read, ...round("read_file", { path: PATH }, error)], PATH)).toEqual(FILE);
  });
});

describe("what may write a known file", () => {
  it.each([
    "cp -r saved/lib .",
    "cp -a saved/. .",
    "cp -a saved/lib/. lib/",
    "cp -t lib saved/ship.py",
    "mv saved/ship.py lib",
    "(cd saved && ls); cp saved/ship.py lib/ship.py",
    "cd saved && cd - && echo 1 > lib/ship.py",
    "pushd saved; popd; rm lib/ship.py",
    "sort -o lib/ship.py saved/ship.py",
    "uniq saved/ship.py lib/ship.py",
    `awk '{ print > "lib/ship.py" }' saved/ship.py`,
  ])("casts doubt on it: %s", (script) => {
    expect(excerptsAfter(codex(script, ""))).toMatchObject([{ path: PATH, isDoubted: true }]);
  });

  it.each([
    ["run_python", { code: "rewrite()" }, true],
    ["git_checkout", { branch: "next" }, true],
    ["run_tests", {}, false],
  ])("is told by a tool's name: %s", (name, args, isDoubted) => {
    expect(excerptsAfter(round(name, args, "ok"))).toMatchObject([{ isDoubted }]);
  });

  it("keeps the lines where it appends", () => {
    const appended = round("write_file", { path: PATH, content: "MAX_KILOS = 30\n", mode: "a" }, "ok");
    expect(linesShown([...read, ...appended], PATH)).toEqual(FILE);
  });
});

it.each([
  ["cd saved && cd - && cat lib/ship.py", FILE.join("\n"), [PATH]],
  ["mv lib/ship.py attic", "", []],
  ["mv lib/ship.py attic/", "", ["/repo/attic/ship.py"]],
])("puts no line under a guessed path after %s", (script, output, paths) => {
  expect(excerptsAfter(codex(script, output)).map(({ path }) => path)).toEqual(paths);
});
