import { Anthropic } from "@anthropic-ai/sdk";
import { createContextHost } from "@ctxengine/core";
import { expect, it, onTestFinished } from "vitest";
import { withContext } from "../src/anthropic.js";

it.each([
  [{ caching: true }, 'withContext: unknown option "caching". The options are: cache.'],
  ["cache", "withContext: expected an object of options."],
  [{ cache: "1h" }, 'withContext: cache: expected true or false, got "1h".'],
  [{ cache: { ttl: "2h" } }, 'withContext: cache.ttl: expected "5m" or "1h", got "2h".'],
])("refuses the options %j", async (options, message) => {
  const host = createContextHost();
  onTestFinished(() => host.dispose());
  const session = await host.session("chat");
  expect(() => withContext(new Anthropic({ apiKey: "none" }), session, options)).toThrow(message);
});
