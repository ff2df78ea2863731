import type { Message } from "@ctxengine/plugin-sdk";
import { describeIssues } from "@ctxengine/plugin-sdk/internal";
import type { z } from "zod";
import type { Conversation } from "../codec/conversation.js";
import { isRecord } from "../codec/json.js";
import { TranscriptError } from "./error.js";

export type JsonPath = readonly (string | number)[];

/** A JSON value that can say where in its file it stands. */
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

  /** Another value that is blamed on the same place. */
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

  fail(reason: string): never {
    const path = this.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    const place = path && `${path.replace(/^\./, "")}: `;
    throw new TranscriptError(place + reason, this.line);
  }
}

/** Runs a converter on the values, and blames the one that it refuses. */
export function convertEach(wires: Located[], from: (wires: unknown[]) => Conversation): Message[] {
  try {
    return from(wires.map(({ value }) => value)).messages;
  } catch (error) {
    const [, index, reason = ""] = /^messages\[(\d+)\]:? (.*)/.exec((error as Error).message) ?? [];
    wires[Number(index)]?.fail(reason);
    throw error;
  }
}
