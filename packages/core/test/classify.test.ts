import { readFileSync } from "node:fs";
import { dataFile } from "@ctxengine/bench";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { classifyProviderError } from "../src/overflow/classify.js";
import { WORDINGS } from "./classify-wordings.js";

const file = dataFile("provider-errors.json");
const publicRows = file ? JSON.parse(readFileSync(file, "utf8")) : [];
const ownRows = Object.entries(WORDINGS).flatMap(([kind, rows]) =>
  rows.map(([status, message, limit, used]) => ({ status, message, kind, limit, used })),
);

const failure = (message, fields) => Object.assign(new Error(message), fields);
const body = (message) => ({ type: "error", error: { type: "invalid_request_error", message } });
const apiCallError = (statusCode, message) =>
  failure("Bad Request", {
    name: "AI_APICallError",
    statusCode,
    responseBody: JSON.stringify(body(message)),
    requestBodyValues: { messages: [{ role: "user", content: "Why is the rate limit exceeded?" }] },
  });

const WRAPPINGS = {
  plain: (status, message) => ({ status, message }),
  string: (status, message) => `${status ?? ""} ${message}`,
  openai: (status, message) => failure(`${status} ${message}`, { status, error: body(message).error }),
  anthropic: (status, message) => failure(`${status} ${JSON.stringify(body(message))}`, { status }),
  aiSdk: apiCallError,
  aiSdkRetry: (status, message) => {
    const errors = [apiCallError(429, "Rate limit reached"), apiCallError(status, message)];
    return failure("Failed after 2 attempts.", { name: "AI_RetryError", errors, lastError: errors[1] });
  },
  google: (code, message) => failure(JSON.stringify([{ error: { code, message } }]), { name: "ApiError" }),
  aws: (httpStatusCode, message) =>
    failure(message, { name: "ValidationException", $metadata: { httpStatusCode } }),
  gateway: (code, message) => ({
    error: { code, message: "Provider returned error", metadata: { raw: JSON.stringify(body(message)) } },
  }),
  cause: (status, message) => new Error("The step failed", { cause: failure(message, { status }) }),
};

describe.each([
  ["the public data set", publicRows],
  ["other wordings", ownRows],
])("%s", (_name, rows) => {
  it.skipIf(rows.length === 0).each(Object.entries(WRAPPINGS))(
    "is classified when wrapped as %s",
    (_as, wrap) => {
      expect(
        rows.map(({ status, message }) => ({ message, ...classifyProviderError(wrap(status, message)) })),
      ).toEqual(rows.map(({ message, kind, limit, used }) => ({ message, kind, limit, used })));
    },
  );
});

describe("structure", () => {
  const quote = "prompt is too long: 201130 tokens > 200000 maximum";

  it.each([
    [{ kind: "overflow" }, { status: 400, code: "context_length_exceeded", message: "Ungültige Anfrage" }],
    [{ kind: "overflow" }, failure("No.", { name: "ContextOverflowError" })],
    [
      { kind: "overflow", limit: 8192, used: 9000 },
      { type: "exceed_context_size_error", n_prompt_tokens: 9000, n_ctx: 8192 },
    ],
    [
      { kind: "overflow", limit: 200000, used: 201130 },
      { role: "assistant", stopReason: "error", errorMessage: quote },
    ],
    [{ kind: "rate_limit" }, failure("Too many tokens", { name: "ThrottlingException" })],
    [{ kind: "rate_limit" }, { status: 429, message: quote }],
    [{ kind: "quota" }, { status: 429, code: "insufficient_quota" }],
    [{ kind: "other" }, { role: "user", content: quote }],
    [{ kind: "overflow", limit: 200000, used: 201130 }, failure(quote, { status: 200 })],
    [{ kind: "other" }, { status: 200, message: quote }],
    [{ kind: "other" }, { status: 400, code: "content_filter", message: `Refused: ${quote}` }],
    [{ kind: "other" }, { status: 422, body: { detail: [{ msg: "Field required", input: quote }] } }],
    [{ kind: "other" }, new SyntaxError(`"${quote}" is not valid JSON`)],
  ])("gives %o for %o", (expected, error) => {
    expect(classifyProviderError(error)).toEqual(expected);
  });

  it("reads both ends of a huge message", () => {
    const filler = "input 1 ".repeat(2_000_000);
    expect(classifyProviderError(`${quote} ${filler}`).kind).toBe("overflow");
    expect(classifyProviderError(`${filler} ${quote}`).kind).toBe("overflow");
  });

  it("never throws", () => {
    const cyclic = failure(quote);
    cyclic.cause = cyclic;
    expect(classifyProviderError(cyclic).kind).toBe("overflow");
    const { proxy, revoke } = Proxy.revocable({}, {});
    revoke();
    expect(classifyProviderError(proxy)).toEqual({ kind: "other" });
    const anything = fc.anything({ withBigInt: true, withMap: true, withNullPrototype: true });
    fc.assert(
      fc.property(anything, (value) => classifyProviderError(value).kind === "other"),
      { seed: 1 },
    );
  });

  it("tries the host's rules first, and passes over one that throws", () => {
    const rules = [
      () => {
        throw new Error("a faulty rule");
      },
      (error) => (error === "E42" ? { kind: "overflow", limit: 10 } : undefined),
    ];
    expect(classifyProviderError("E42", rules)).toEqual({ kind: "overflow", limit: 10 });
    expect(classifyProviderError(quote, rules).limit).toBe(200000);
  });
});
