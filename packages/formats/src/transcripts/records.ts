import { parse, type ValueNode } from "@humanwhocodes/momoa";
import { Located, type JsonPath } from "./located.js";
import { TranscriptError } from "./error.js";

export interface Records {
  records: Located[];
  notes: string[];
  /** The lines of JSONL that are not JSON. Absent for any other file. */
  damaged?: TranscriptError[];
}

/** A file's top-level values: the lines of JSONL, the elements of an array, or one object. */
export function readRecords(text: string): Records {
  const document = tryParse(text);
  if (!(document instanceof SyntaxError)) {
    const root = new Located(document, (path) => lineInDocument(text, path));
    return { records: Array.isArray(document) ? root.items() : [root], notes: [] };
  }

  const lines = text.split(/\r\n|\n|\r/);
  const [first, second = ""] = lines.filter((line) => line.trim());
  if (first === undefined) throw new TranscriptError("the file is empty");
  const hasValuePerLine =
    isJson(first) ||
    (second.startsWith("{") &&
      (first.startsWith("{") || (isJson(second) && !first.trimStart().startsWith("["))));
  if (!hasValuePerLine) throw locateSyntaxError(text, document);
  return readLines(lines);
}

function readLines(lines: string[]): Records {
  const damaged: TranscriptError[] = [];
  const records: Located[] = [];
  const notes: string[] = [];
  for (const [index, raw] of lines.entries()) {
    const line = raw.trim();
    if (!line) continue;
    const value = tryParse(line);
    if (!(value instanceof SyntaxError)) {
      records.push(new Located(value, () => index + 1));
    } else if (index === lines.length - 1 && endsTooEarly(line, value)) {
      notes.push(`Left out line ${index + 1}: it is cut off, as in a file that is still being written.`);
    } else {
      damaged.push(new TranscriptError(`not valid JSON (${value.message})`, index + 1));
    }
  }
  return { records, notes, damaged };
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return error;
    throw error;
  }
}

function isJson(text: string): boolean {
  return !(tryParse(text) instanceof SyntaxError);
}

function endsTooEarly(text: string, error: SyntaxError): boolean {
  const position = /at position (\d+)/.exec(error.message)?.[1];
  return position === undefined ? error.message.includes("end of JSON") : Number(position) >= text.length;
}

// JSON.parse knows no lines, so a document is parsed a second time, slowly, once it is known to be bad.

function locateSyntaxError(text: string, error: SyntaxError): TranscriptError {
  const content = text.trimEnd();
  const cutOff = tryParse(content);
  if (cutOff instanceof SyntaxError && endsTooEarly(content, cutOff)) {
    return new TranscriptError("not valid JSON (the file ends too early)", content.split("\n").length);
  }
  let line: number | undefined;
  try {
    parse(text);
  } catch (located) {
    ({ line } = located as { line?: number });
  }
  return new TranscriptError(`not valid JSON (${error.message})`, line);
}

function lineInDocument(text: string, path: JsonPath): number {
  let node: ValueNode = parse(text).body;
  for (const key of path) {
    const child = childOf(node, key);
    if (!child) break;
    node = child;
  }
  return node.loc.start.line;
}

function childOf(node: ValueNode, key: string | number): ValueNode | undefined {
  if (node.type === "Array") return node.elements[Number(key)]?.value;
  if (node.type !== "Object") return undefined;
  return node.members.findLast(({ name }) => name.type === "String" && name.value === key)?.value;
}
