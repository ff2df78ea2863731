import fc from "fast-check";
import { expect, it } from "vitest";
import { JsonBody } from "../src/http/json-body.js";

const parse = (text, earlier = []) => new JsonBody(Buffer.from(text), earlier);
const bodies = fc.record({ messages: fc.array(fc.jsonValue()), other: fc.jsonValue() });

it("reads what JSON.parse reads, whatever came before, and encodes any part of it", () => {
  fc.assert(
    fc.property(bodies, bodies, fc.nat(2), fc.nat(3), (first, more, indent, cut) => {
      const earlier = parse(JSON.stringify(first, null, indent));
      const text = JSON.stringify({ ...more, messages: [...first.messages, ...more.messages] }, null, indent);
      const body = parse(text, [earlier]);
      expect(body.value).toEqual(JSON.parse(text));
      const changed = { ...body.value, messages: body.value.messages.toSpliced(1, cut, { new: true }) };
      expect(JSON.stringify(JSON.parse(body.encode(changed)))).toBe(JSON.stringify(changed));
    }),
    { seed: 3, numRuns: 300 },
  );
});

it("refuses a damaged body exactly when JSON.parse does", () => {
  const text = '{"a": [1, {"b": "x\\"]"}, "c"], "d": {"e": null}, "f": 12}';
  const outcome = (read) => {
    try {
      return read();
    } catch (error) {
      return error.name;
    }
  };
  for (let place = 0; place < text.length; place++) {
    for (const piece of ["", ",", "]", "}", '"', ":", "1", "\\"]) {
      const damaged = text.slice(0, place) + piece + text.slice(place + 1);
      expect(outcome(() => parse(damaged, [parse(text)]).value)).toEqual(outcome(() => JSON.parse(damaged)));
    }
  }
});

it("gives a repeated item as the same object, and keeps the bytes of what is not changed", () => {
  const [kept, added] = ['{"id":12345678901234567890, "text":"caf\\u00e9"}', '{"text":"b"}'];
  const first = parse(`{"seed":1.0,"messages":[{"old":1},${kept}]}`);
  const second = parse(`{"seed":1.0,"messages":[{"old":2},${kept}, ${added}]}`, [first]);
  expect(second.value.messages[1]).toBe(first.value.messages[1]);
  expect(String(second.encode({ ...second.value, messages: second.value.messages.slice(1) }))).toBe(
    `{"seed":1.0,"messages":[${kept}, ${added}]}`,
  );
});
