import { parse } from "acorn";
import { describe, expect, it } from "vitest";
import { namesIn } from "../src/memory/names.js";
import { cut, excerptsIn, linesShown, listing, round } from "./support.js";

const FILE = [
  "def area(width, height):",
  "    checked = validate(width, height)",
  "    return checked.width * checked.height",
];
const TEXT = FILE.join("\n");
const pathsIn = (messages, options?) =>
  [...new Set(excerptsIn(cut(messages, options).text).map(({ path }) => path))].sort();
const other = (word) => TEXT.replaceAll("checked", word).replace("area", word);

describe("a shell's working directory", () => {
  const run = (name, command, output = "", isError = false) => round(name, { command }, output, isError);

  it("lasts where the tool keeps it, across a cut too", () => {
    const previous = cut([...run("Bash", "cd /repo/a && make test", "ok"), ...run("Bash", "cat x.py", TEXT)]);
    const later = [...run("Bash", "cd ../b && make test", "ok"), ...run("Bash", "cat x.py", other("second"))];
    expect(pathsIn(later, { previous })).toEqual(["/repo/a/x.py", "/repo/b/x.py"]);
  });

  it.each([
    ["a tool that starts anew", run("bash", "cd /repo/a && ls", "x.py"), "x.py"],
    ["a subshell", run("Bash", "(cd /repo/a && ls)", "x.py"), "x.py"],
    [
      "a failed cd",
      run("Bash", "cd /nowhere", "bash: cd: /nowhere: No such file or directory", true),
      "x.py",
    ],
    ["a reset", run("Bash", "cd /tmp && ls", "a\nShell cwd was reset to /repo"), "/repo/x.py"],
    ["a stated folder", run("terminal", "source go.sh", "ok\n[Current working directory: /w]"), "/w/x.py"],
    ["a lone cd in any tool", run("terminal", "cd /repo/a"), "/repo/a/x.py"],
  ])("after %s", (_, before, path) => {
    expect(pathsIn([...before, ...run("Bash", "cat x.py", TEXT)])).toEqual([path]);
  });

  it("keeps two files apart where it is not known", () => {
    const messages = [
      ...run("Bash", "cat x.py", TEXT),
      ...run("Bash", 'cd "$OTHER"'),
      ...run("Bash", "cat x.py", other("second")),
    ];
    expect(pathsIn(messages)).toHaveLength(2);
  });
});

describe("what an agent puts around a command's output", () => {
  it.each([
    [`Output: ${TEXT}\nProcess Group PGID: 7`, FILE],
    [
      `Command: cat x.py\nDirectory: (root)\nOutput: ${TEXT}\nError: (none)\nExit Code: 0\nSignal: (none)`,
      FILE,
    ],
    [`${TEXT}\n[The command completed with exit code 0.]\n[Python interpreter: /bin/python]`, FILE],
    [`${TEXT}\n<exited with exit code 0>`, FILE],
    [`Command executed.\nOutput:\n${TEXT}`, FILE],
    [`${TEXT}\n\n<shell_metadata>\nslow\n</shell_metadata>`, FILE],
    [
      `<persisted-output>\nOutput too large (1MB). Full output saved to: /o\n\nPreview (first 2KB):\n${TEXT}\n    cut he\n...\n</persisted-output>`,
      FILE,
    ],
    [`...output truncated...\n\nFull output saved to: /o\n\nlf a line\n${TEXT}`, FILE],
  ])("is no line of the file: %j", (output, lines) => {
    expect(linesShown(round("bash", { command: "cat x.py" }, output), "x.py")).toEqual(lines);
  });

  it("does not make the end of a long file its start", () => {
    const output = `x\n${TEXT}\n\n[Showing lines 97-100 of 100. Full output: /tmp/o.log]`;
    const excerpts = excerptsIn(cut(round("bash", { command: "cat x.py" }, output)).text);
    expect(excerpts).toMatchObject([{ from: undefined, lines: FILE }]);
  });

  it.each(["Output: boom\nExit Code: 2\nProcess Group PGID: 7", "boom\n[Command finished with exit code 2]"])(
    "tells of a failure: %j",
    (output) =>
      expect(cut(round("bash", { command: "make" }, output)).text).toMatch(
        /Last failing command\n.*\n\$ make\nboom\n`/,
      ),
  );

  it("is read for each file of a list", () => {
    const answers = [TEXT, other("second")].map((result) => ({ query: "", result, success: true }));
    expect(
      pathsIn(round("read_files", { files: [{ path: "a.py" }, "b.py"] }, JSON.stringify(answers))),
    ).toEqual(["a.py", "b.py"]);
  });
});

describe("calls that are written as JavaScript", () => {
  function exec(input, texts, ending = "completed") {
    const [call, result] = round("exec", { input }, "");
    const content = [`Script ${ending}\nWall time 0.1 seconds\nOutput:\n`, ...texts].map((text) => ({
      type: "text",
      text,
    }));
    return [call, { ...result, content }];
  }
  const whole = (output, exit_code = 0) => ({ chunk_id: "1", exit_code, output });
  const read = exec('text((await tools.exec_command({ cmd: "cat a.py" })).output)', [TEXT]);
  const PATCH = `*** Begin Patch\n*** Update File: a.py\n@@\n-${FILE[2]}\n+    return checked.area()\n*** End Patch`;

  it.each([
    [
      'const [a, b] = await Promise.all([tools.exec_command({cmd: "cat a.py"}), tools.exec_command({cmd: `cat b.py`})]); text(b); text(a.output);',
      [JSON.stringify(whole(other("second"))), TEXT],
    ],
    [
      'for (const name of ["a", "b"]) { const { output } = await tools.exec_command({ cmd: `cat ${name}.py` }); text("--- " + name); text(output); }',
      ["--- a", TEXT, "--- b", other("second")],
    ],
    [
      'const all = await Promise.allSettled(["cat a.py", "cat b.py"].map((cmd) => tools.exec_command({ cmd }))); all.forEach(text);',
      [TEXT, other("second")].map((output) => JSON.stringify({ status: "fulfilled", value: whole(output) })),
    ],
  ])("give each output to its file: %s", (script, texts) => {
    const shown = excerptsIn(cut(exec(script, texts)).text);
    expect(shown.filter(({ path }) => path === "a.py").flatMap(({ lines }) => lines)).toEqual(FILE);
    expect(shown.find(({ path }) => path === "b.py").lines.join("\n")).toContain("def second");
  });

  it("apply a patch, unless it failed", () => {
    const script = `const patch = String.raw\`${PATCH}\`;\ntext(await tools.apply_patch(patch));`;
    expect(linesShown([...read, ...exec(script, ["{}"])], "a.py")).toContain("    return checked.area()");
    expect(
      linesShown([...read, ...exec(script, ["Script error:\nverification failed"], "failed")], "a.py"),
    ).toEqual(FILE);
  });

  it("take no output that the script changed for the file", () => {
    const script = 'const r = await tools.exec_command({ cmd: "cat a.py" }); text(r.output.toUpperCase());';
    expect(pathsIn(exec(script, [TEXT.toUpperCase()]))).toEqual([]);
  });

  it.each([
    'await tools.exec_command({ cmd: load("next") })',
    "if (load('go')) await tools.apply_patch('')",
    "tools.x((",
  ])("put the files in doubt where a call is not known: %s", (script) =>
    expect(excerptsIn(cut([...read, ...exec(script, [])]).text)).toMatchObject([{ isDoubted: true }]),
  );
});

describe("an excerpt", () => {
  const block = (name) => [
    `function ${name}(items) {`,
    ...Array.from({ length: 5 }, (_, step) => [
      `  if (items.length > ${step}) {`,
      `    ${name}Step${step}(items, "a long enough argument");`,
      "  }",
    ]).flat(),
    "}",
    "",
  ];
  const source = ["first", "second", "third", "fourth"].flatMap(block);

  it.each([150, 250, 400])("has whole statements in a room of %i tokens", (room) => {
    const lines = linesShown(round("Read", { file_path: "/a.js" }, listing(source)), "/a.js", { room });
    const text = lines.join("\n");
    expect(lines.length).toBeGreaterThan(2);
    expect(lines.length).toBeLessThan(source.length - 4);
    expect(() => parse(text, { ecmaVersion: "latest" })).not.toThrow();
  });
});

it.each([
  ["cmd := exec.Cmd{\\n\\tStdout: outBuffer,\\n\\tStderr: nil}", ["outBuffer"]],
  ['{"rows":["first\\nFLAT_FEE = 3"]}', ["FLAT_FEE"]],
  ["ok\\n\\tsrc/main.go", ["src/main.go"]],
  ["\u001b[32mparseConfig\u001b[0m a%2FnextPage", ["parseConfig", "nextPage"]],
  ["sha512-x9Qz4LmN0pRt7VbY2kHc", []],
  ["C:\\repo\\tests\\test_a.py", ["\\repo\\tests\\test_a.py"]],
])("finds names and no debris in %j", (text, names) => expect([...namesIn(text)]).toEqual(names));

it("does not call a file removed that a later command may have made again", () => {
  const removed = round("Bash", { command: "rm gen/api.ts" }, "");
  expect(cut(removed).text).toContain("gen/api.ts (removed)");
  expect(cut([...removed, ...round("Bash", { command: "openapi -o gen/api.ts" }, "")]).text).not.toContain(
    "removed",
  );
});

it("lists earlier results in the order in which they came, across a cut too", () => {
  const origin = (command, url) => round("Bash", { command }, `the origin of this repository is ${url}`);
  const often = [1, 2, 3].flatMap(() => origin("git remote -v", "https://broken.example/old"));
  const previous = cut([...often, ...origin("git remote show", "https://mended.example/new")]);
  for (const { text } of [previous, cut([], { previous })])
    expect(text.split("## Earlier results")[1]).toMatch(/broken.example[^]*mended.example/);
});

it("forgets a failure once a change after it is committed", () => {
  const failed = [
    ...round("Bash", { command: "go vet ./a" }, "undefined: x", true),
    ...round("Write", { file_path: "a.go", content: "x" }, "Created."),
  ];
  expect(cut(failed).text).toContain("Last failing command");
  expect(
    cut([...failed, ...round("Bash", { command: "git commit -am fix" }, "1 file changed")]).text,
  ).not.toContain("Last failing");
});
