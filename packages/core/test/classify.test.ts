import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { dataFile } from "../../bench/src/data.js";
import { classifyProviderError } from "../src/overflow/classify.js";

const file = dataFile("provider-errors.json");

describe.skipIf(!file)("real provider errors", () => {
  const rows = file ? JSON.parse(readFileSync(file, "utf8")) : [];
  it.each(rows)("$provider: $message", ({ status, message, kind, limit, used }) => {
    expect(classifyProviderError({ status, message })).toEqual({ kind, limit, used });
  });
});
