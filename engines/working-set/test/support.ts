import { configSchema } from "../src/config.js";
import { PromptContents } from "../src/digest/prompt-contents.js";
import { writeDigest } from "../src/digest/write.js";
import { readRounds } from "../src/memory/rounds.js";
import { fromState, toState } from "../src/memory/state.js";

let calls = 0;

export function round(name: string, args: object, result: string, isError = false) {
  const id = `call-${++calls}`;
  return [
    { role: "assistant", content: [{ type: "toolCall", id, name, arguments: args }] },
    {
      role: "toolResult",
      toolCallId: id,
      toolName: name,
      content: [{ type: "text", text: result }],
      isError,
    },
  ];
}

export const codex = (cmd: string, output: string, code = 0) =>
  round(
    "exec_command",
    { cmd, workdir: "/repo" },
    `Chunk ID: 1f\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
  );

export const listing = (lines: string[], from = 1, mark = "→") =>
  lines.map((line, index) => `${String(from + index).padStart(6)}${mark}${line}`).join("\n");

/** What the stage writes at a cut that has room for everything. */
export function cut(evicted, { previous, kept = [], config, room = 50_000 } = {}) {
  const settings = configSchema.parse(config ?? {});
  const memory = fromState(previous?.state);
  memory.take(readRounds(evicted, settings));
  const state = toState(memory, 100_000);
  memory.take(readRounds(kept, settings));
  const visible = new PromptContents();
  visible.addMessages(kept);
  const steps = writeDigest(memory, { room, visible, count: (text) => Math.ceil(text.length / 4) });
  let step;
  do step = steps.next();
  while (!step.done);
  return { text: step.value, state };
}

/** The excerpts of files in a digest or a note, as a reader would take them. */
export function excerptsIn(text: string) {
  const files = text.split("## Excerpts of files")[1] ?? "";
  return [...files.matchAll(/^### (\S+)(.*)\n(`{3,})\n([^]*?)\n\3$/gm)].flatMap(([, path, remarks, , body]) =>
    `\n${body}`
      .split(/\n(?=\[… |…\n)/)
      .slice(1)
      .map((part) => {
        const [mark, ...lines] = part.split("\n");
        const from = Number(/… line (\d+)/.exec(mark)?.[1]) || undefined;
        return { path, isDoubted: remarks.includes("may have been changed"), from, lines };
      }),
  );
}

export const linesShown = (messages, path: string, options?) =>
  excerptsIn(cut(messages, options).text).flatMap((excerpt) => (excerpt.path === path ? excerpt.lines : []));
