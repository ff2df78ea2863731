import { isRecord, parseJsonObject } from "@ctxengine/plugin-sdk";
import type { ToolShape } from "../config.js";

/** The names that tools give to each kind of argument, in lower case and without separators. */
const NAMES = {
  path: /^(?:(?:target|abs|absolute|relative|rel|source|src|notebook)?(?:file|path|filepath|filename)|uri)$/,
  destination: /^(?:dest|destination|dst|to|new|target)(?:file|path|name)?$/,
  old: /^(?:(?:old|original|search|find|before|target)(?:str|string|text|content|code|snippet|block)?|from)$/,
  new: /^(?:(?:new|replace|replacement|after|updated)(?:str|string|text|content|code|snippet|block|with)?|to|with)$/,
  all: /^(?:replaceall|all|global|allowmultiple|replaceallmatches)$/,
  text: /^(?:(?:file|new|code)?(?:contents?|text)|body|data|code|source)$/,
  command: /^(?:command|cmd|commandline|script|shell)$/,
  directory: /^(?:workdir|cwd|workingdir|workingdirectory|directory|dirpath)$/,
  from: /^(?:offset|(?:start|from|first|insert)(?:line\w*)?|line(?:start|from|number)?|viewrange|range|linerange)$/,
  to: /^(?:(?:end|to|last)(?:line\w*)?|line(?:end|to))$/,
  count: /^(?:limit|count|maxlines|numlines|lines|length|head)$/,
  pattern: /^(?:pattern|query|regex|regexp|glob)$/,
  step: /^(?:content|step|subject|title|task|text|description)$/,
  status: /^(?:status|state|done|completed)$/,
  id: /^(?:task|todo)id$/,
};

export type Part = keyof typeof NAMES;

/** A call's arguments by what they mean. A user's `shape` names them outright. */
export class Arguments {
  readonly #entries: [name: string, value: unknown][];

  constructor(
    readonly raw: Record<string, unknown>,
    readonly shape?: ToolShape,
  ) {
    this.#entries = Object.entries(raw)
      .filter(([, value]) => value !== null && value !== undefined)
      .map(([name, value]) => [name.toLowerCase().replace(/[_-]/g, ""), value]);
  }

  all(part: Part): unknown[] {
    const named = (this.shape as Partial<Record<Part, string>> | undefined)?.[part];
    if (named !== undefined) return [this.raw[named]];
    return this.#entries.filter(([name]) => NAMES[part].test(name)).map(([, value]) => value);
  }

  string(part: Part): string | undefined {
    return this.all(part).find((value) => typeof value === "string");
  }

  numbers(part: Part): number[] {
    const values = this.all(part).flat();
    return values.filter((value) => /^-?\d+$/.test(String(value))).map(Number);
  }

  /** The first list of objects, which some models send as JSON text. */
  list(): Arguments[] {
    const values = this.#entries.map(([, value]) =>
      typeof value === "string" && value.startsWith("[{") ? parseJsonObject(value) : value,
    );
    const items = values.find(
      (value): value is Record<string, unknown>[] =>
        Array.isArray(value) && value.length > 0 && value.every(isRecord),
    );
    return items?.map((item) => new Arguments(item, this.shape)) ?? [];
  }
}
