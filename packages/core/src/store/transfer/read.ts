import { describeIssues, reasonOf } from "@ctxengine/plugin-sdk/internal";
import { ContextError } from "../../errors.js";
import type { LogEntry } from "../entries.js";
import { EXPORT_VERSION, headerSchema, problemWith, recordSchema, type ExportRecord } from "./format.js";

/** An export's text or UTF-8 bytes, whole or in pieces of any size. */
export type ExportSource =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Well above the largest message, and below the longest string that the runtime can make. */
const MAX_LINE_LENGTH = 256 * 1024 * 1024;

interface ParsedLine {
  number: number;
  length: number;
  value: unknown;
}

function invalid(line: number, reason: string): ContextError {
  return new ContextError("IMPORT_INVALID", `Line ${line} of the export: ${reason}. Nothing was imported.`);
}

export type ExportLines = AsyncGenerator<ParsedLine, void>;

export async function* parseLines(source: ExportSource): ExportLines {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let number = 1;
  let text = "";
  const attempt = <Result>(problem: string, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw invalid(number, `${problem} (${reasonOf(error)})`);
    }
  };
  const parsed = (): ParsedLine[] => {
    const json = text.trim();
    return json
      ? [{ number, length: json.length, value: attempt("not JSON", (): unknown => JSON.parse(json)) }]
      : [];
  };
  for await (const chunk of typeof source === "string" || source instanceof Uint8Array ? [source] : source) {
    const decoded =
      typeof chunk === "string"
        ? chunk
        : attempt("it or a later line is not UTF-8", () => decoder.decode(chunk, { stream: true }));
    const [first, ...rest] = decoded.split("\n");
    text += first;
    if (text.length > MAX_LINE_LENGTH) throw invalid(number, `longer than ${MAX_LINE_LENGTH} characters`);
    for (const next of rest) {
      yield* parsed();
      [text, number] = [next, number + 1];
    }
  }
  yield* parsed();
}

/** Takes the header off, and returns the key that the session was exported under. */
export async function readHeader(lines: ExportLines): Promise<string> {
  const { value: line } = await lines.next();
  const version = headerSchema.pick({ format: true, version: true }).safeParse(line?.value).data?.version;
  if (version !== undefined && version !== EXPORT_VERSION) {
    throw new ContextError(
      "STORE_VERSION_UNSUPPORTED",
      `The export has format version ${version}, and this release reads version ${EXPORT_VERSION}. Upgrade @ctxengine/core.`,
    );
  }
  const header = headerSchema.safeParse(line?.value);
  if (header.success) return header.data.sessionKey;
  throw invalid(line?.number ?? 1, "not the header that `ctxengine sessions export` writes");
}

/** The rest, checked. Records come as they were written, with unknown fields and key order. */
export async function* readRecords(
  lines: ExportLines,
): AsyncGenerator<{ record: Exclude<ExportRecord, { kind: "end" }>; length: number }> {
  const ids = new Set<string>();
  let [count, lastLine, ended] = [0, 1, false];
  for await (const { number, length, value } of lines) {
    lastLine = number;
    if (ended) throw invalid(number, "there is more after the end; a file holds one session");
    const { error } = recordSchema.safeParse(value);
    if (error) throw invalid(number, describeIssues(error));
    const record = value as ExportRecord;
    if (record.kind === "end") {
      if (record.records !== count)
        throw invalid(number, `expected ${record.records} records, found ${count}`);
      if (ids.size === 0) throw invalid(number, "the session has no entries");
      ended = true;
      continue;
    }
    if (record.kind === "entry") {
      const { seq, id } = record.entry;
      if (seq !== ids.size + 1) throw invalid(number, `expected seq ${ids.size + 1}, found ${seq}`);
      if (ids.has(id)) throw invalid(number, `the id ${JSON.stringify(id)} is used twice`);
      ids.add(id);
      const problem = problemWith(record.entry as LogEntry);
      if (problem) throw invalid(number, problem);
    }
    count++;
    yield { record, length };
  }
  if (!ended) throw invalid(lastLine, "the file stops here without its end record, so it was cut short");
}
