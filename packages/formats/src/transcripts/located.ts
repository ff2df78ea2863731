import type { Message } from "@ctxengine/plugin-sdk";
import { describeIssues } from "@ctxengine/plugin-sdk/internal";
import type { z } from "zod";
import type { Conversation } from "../codec/conversation.js";
import { isRecord } from "../codec/json.js";
import { TranscriptError } from "./error.js";

export type JsonPath = readonly (string | number)[];

/** A JSON value with its location in the file, for error messages. */
export class Located {
  constructor(
    readonly value: unknown,
    private readonly lineOf: (path: JsonPath) => number,
    private readonly path: JsonPath = [],
  ) {}

  /** The value's fields; none if it is not an object. */
  get fields(): Readonly<Record<string, unknown>> {
    return isRecord(this.value) ? this.value : {};
  }

  get line(): number {
    return this.lineOf(this.path);
  }

  at(key: string): Located {
    return new Located(this.fields[key], this.lineOf, [...this.path, key]);
  }

  /** Another value with the same location. */
  with(value: unknown): Located {
    return new Located(value, this.lineOf, this.path);
  }

  /** The value's elements; none if it is not an array. */
  items(): Located[] {
    if (!Array.isArray(this.value)) return [];
    return this.value.map((item, index) => new Located(item, this.lineOf, [...this.path, index]));
  }

  /** The elements of a field that must be an array. */
  list(key: string): Located[] {
    return Array.isArray(this.fields[key]) ? this.at(key).items() : this.fail(`expected a "${key}" array`);
  }

  /** The value itself, not zod's copy, once it has passed the schema. */
  check<Value>(schema: z.ZodType<Value>): Value {
    const { error } = schema.safeParse(this.value);
    return error ? this.fail(describeIssues(error)) : (this.value as Value);
  }

  /** An error that names this value's line and path. */
  error(reason: string): TranscriptError {
    const path = this.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    return new TranscriptError(path ? `${path.replace(/^\./, "")}: ${reason}` : reason, this.line);
  }

  fail(reason: string): never {
    throw this.error(reason);
  }
}

/** Runs a converter on the values. Its error gets the location of the value that it refused. */
export function convertEach(wires: Located[], from: (wires: unknown[]) => Conversation): Message[] {
  try {
    return from(wires.map(({ value }) => value)).messages;
  } catch (error) {
    const [, index, reason = ""] = /^messages\[(\d+)\]:? (.*)/.exec((error as Error).message) ?? [];
    wires[Number(index)]?.fail(reason);
    throw error;
  }
}
