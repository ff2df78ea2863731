import { isObject } from "@ctxengine/plugin-sdk/internal";

/** What an error says about itself, whichever client wrapped it. */
export interface Evidence {
  /** The innermost HTTP error status: a gateway's own says less than the provider's. */
  status?: number;
  /** It has a status of success, is no error and holds none: it is a reply, whatever it says. */
  succeeded: boolean;
  /** Class names, codes and types, in lower case without separators. */
  codes: string[];
  /** The messages in lower case, one a line. */
  text: string;
}

/** Only these are followed, so a request that an error carries or echoes is never read as its wording. */
const NESTED_FIELDS = `message msg errorMessage error_message error_msg status_msg Message detail details
  error lastError errors innererror responseBody body data response base_resp $metadata metadata raw
  errorDetails violations originalError cause`.split(/\s+/);
const STATUS_FIELDS = ["status", "statusCode", "status_code", "httpStatusCode", "code"];
const CODE_FIELDS = ["name", "code", "type", "status", "reason", "lc_error_code", "__type", "quotaId"];
/** llama.cpp gives its numbers as fields. */
const FIGURE_FIELDS = ["n_prompt_tokens", "n_ctx"];

const MAX_NODES = 200;
const MAX_JSON_CHARACTERS = 1_000_000;
const HEAD_CHARACTERS = 3_000;
const TAIL_CHARACTERS = 1_000;

const LEADING_STATUS =
  /(?<=^\W{0,2}(?:[\w .]{0,40}error:? ?)?\W?)([45]\d\d)\b(?![,.]\d| tokens)|\b(?:status|status.?code|error code|http)\W{1,3}([45]\d\d)\b/i;
/** A value that the server repeats back, such as the user's own text. */
const ECHOED_VALUE =
  /\b(invalid (?:value|input|argument)s?|input(?:_value)?'?|content'?|got|received|said|wrote|asked|quoted?)\s?[:=]?\s?(?:"[^"\n]{16,}"|'[^'\n]{16,}')/g;

function field(value: object, name: string): unknown {
  try {
    return (value as Record<string, unknown>)[name];
  } catch {
    return undefined;
  }
}

function embeddedJson(text: string): { around: string; value: unknown } | undefined {
  if (text.length > MAX_JSON_CHARACTERS) return undefined;
  const start = text.indexOf("{");
  const end = text.lastIndexOf("}") + 1;
  if (start < 0) return undefined;
  try {
    return { value: JSON.parse(text.slice(start, end)), around: text.slice(0, start) + text.slice(end) };
  } catch {
    return undefined;
  }
}

function normalize(text: string): string {
  const ends =
    text.length > HEAD_CHARACTERS + TAIL_CHARACTERS
      ? `${text.slice(0, HEAD_CHARACTERS)} ${text.slice(-TAIL_CHARACTERS)}`
      : text;
  return ends
    .toLowerCase()
    .replace(/\\u003e|&gt;/g, ">")
    .replace(/\\u003c|&lt;/g, "<")
    .replace(/(?:\s|\\n)+/g, " ")
    .replace(ECHOED_VALUE, "$1")
    .replace(/https?:\/\/\S+|[`'"’\\*]/g, "")
    .replace(/(?<=\d),(?=\d{3}\b)/g, "");
}

export function gatherEvidence(error: unknown): Evidence {
  const codes: string[] = [];
  const lines = new Set<string>();
  const seen = new Set<unknown>();
  let status: number | undefined;
  let statusInText: number | undefined;

  function readText(text: string): void {
    const json = embeddedJson(text);
    const line = normalize(json?.around ?? text);
    const stated = LEADING_STATUS.exec(line);
    if (stated) statusInText = Number(stated[1] ?? stated[2]);
    lines.add(stated ? line.replace(stated[0], " ") : line);
    visit(json?.value);
  }

  function readObject(value: object): void {
    const stated = STATUS_FIELDS.map((name) => field(value, name))
      .map((each) => (typeof each === "string" ? Number(each) : each))
      .find((each): each is number => typeof each === "number" && each >= 400 && each < 600);
    status = stated ?? status;
    for (const name of CODE_FIELDS) {
      const code = field(value, name);
      if (typeof code === "string" && code.length < 120)
        codes.push(code.toLowerCase().replace(/[^a-z\d]/g, ""));
    }
    for (const name of FIGURE_FIELDS) {
      const figure = field(value, name);
      if (typeof figure === "number") lines.add(`${name}: ${figure}`);
    }
    // A retry's last failure is the one that stands; its message and list repeat the earlier ones.
    const last = field(value, "lastError");
    if (last) visit(last);
    else for (const name of NESTED_FIELDS) visit(field(value, name));
  }

  function visit(value: unknown): void {
    if (!value || seen.has(value) || seen.size >= MAX_NODES) return;
    seen.add(value);
    if (typeof value === "string") readText(value);
    else if (Array.isArray(value)) value.slice(0, 5).forEach(visit);
    else if (isObject(value)) readObject(value);
  }

  visit(error);
  // An error in the middle of a stream is thrown with the status that the stream began with.
  const isReply = isObject(error) && !(error instanceof Error) && !field(error, "error");
  const succeeded = isReply && field(error, "status") === 200;
  return { succeeded, status: status ?? statusInText, codes, text: [...lines].join("\n") };
}
