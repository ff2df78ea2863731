import { fakeClock, scriptedModel, untilAborted } from "@ctxengine/conformance/testing";
import { expect, it } from "vitest";

const request = { messages: [{ role: "user", content: "Hi" }] };

it("gives scripted answers in order, logs the calls, then throws", async () => {
  const model = scriptedModel(["one", new Error("down"), ({ messages }) => messages[0].content]);
  expect((await model.complete(request)).text).toBe("one");
  await expect(model.complete(request)).rejects.toThrow("down");
  expect((await model.complete(request)).text).toBe("Hi");
  await expect(model.complete(request)).rejects.toThrow("no answer for call 4");
  expect(model.calls).toHaveLength(4);
});

it("hangs until the request is aborted", async () => {
  const controller = new AbortController();
  const answer = scriptedModel([], { otherwise: untilAborted }).complete({
    ...request,
    signal: controller.signal,
  });
  controller.abort(new Error("enough"));
  await expect(answer).rejects.toThrow("enough");
});

it("moves the clock only when told to", () => {
  const { now, advance } = fakeClock(5);
  advance(10);
  expect([now(), now()]).toEqual([15, 15]);
});
