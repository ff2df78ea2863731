import { expect, it } from "vitest";
import { fromJson, toJson } from "../src/codec/binary.js";

it("copies a framework's message as JSON would", () => {
  const message = {
    ...JSON.parse('{"__proto__":{"own":true}}'),
    values: [undefined, Number.NaN, -0, () => {}, new Date(0), null, false, { toJSON: () => "as text" }],
    absent: undefined,
    method() {},
  };
  const copy = toJson(message);
  expect(JSON.stringify(copy)).toBe(JSON.stringify(message));
  expect(copy.values).toEqual([null, null, 0, null, "1970-01-01T00:00:00.000Z", null, false, "as text"]);
  expect(Object.keys(copy)).toEqual(["__proto__", "values"]);
});

it("gives back bytes and URLs, in objects that are new", () => {
  const message = {
    parts: [{ data: new Uint8Array([1, 2]), url: new URL("https://a.test/b") }, { text: "" }],
  };
  const stored = toJson(message);
  const [restored] = fromJson([stored]);
  expect(restored).toEqual(message);
  expect(restored.parts[1]).not.toBe(stored.parts[1]);
});

it("refuses a message that refers to itself", () => {
  const message = { content: [] };
  message.content.push(message, message);
  expect(() => toJson(message)).toThrow(/circular/);
});
