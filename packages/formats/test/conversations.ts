import fc from "fast-check";

/** Valid conversations in each shape, with the optional and unknown fields that real ones carry. */
const text = fc.oneof(
  fc.string({ minLength: 1 }),
  fc.string({ unit: "grapheme", minLength: 1 }),
  fc.constant('{"a": 1}'),
);
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
const object = fc.dictionary(fc.string(), json, { maxKeys: 3, noNullPrototype: true });
const base64 = fc.uint8Array({ minLength: 1 }).map((bytes) => Buffer.from(bytes).toString("base64"));
const dataUrl = (type) => base64.map((data) => `data:${type};base64,${data}`);
const imageUrl = fc.oneof(dataUrl("image/png"), fc.constant("https://example.com/a.png"));
const argumentText = fc.oneof(
  object.map((value) => JSON.stringify(value)),
  object.map((value) => JSON.stringify(value, null, 2)),
  fc.string(),
);
const cacheMark = { cache_control: fc.constantFrom({ type: "ephemeral" }, { type: "ephemeral", ttl: "1h" }) };

function lift(value) {
  return value instanceof fc.Arbitrary ? value : fc.constant(value);
}

/** An object with these fields, some of the optional ones, and perhaps one that no format knows. */
function shape(required, optional = {}) {
  const fields = Object.entries({ ...required, ...optional, x_vendor: json }).map(([key, value]) => [
    key,
    lift(value),
  ]);
  return fc.record(Object.fromEntries(fields), {
    requiredKeys: Object.keys(required),
    noNullPrototype: true,
  });
}

const some = (...parts) => fc.array(fc.oneof(...parts), { minLength: 1, maxLength: 3 });
const textOr = (...parts) => fc.oneof(text, some(...parts));
const each = (ids, make) => fc.tuple(...ids.map(make));
const maybe = (item) => fc.array(item, { maxLength: 1 });
const joined = (...lists) => fc.tuple(...lists.map(lift)).map((parts) => parts.flat());
const one = (item) => item.map((value) => [value]);

/** Rounds of a request, then a reply with up to two calls, then their results. */
function conversation({ system = [], request, reply, results }) {
  return fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }).chain((counts) =>
    joined(
      system,
      ...counts.map((count, round) => {
        const ids = Array.from({ length: count }, (_, call) => `c${round}_${call}`);
        return joined(request, reply(ids), count > 0 ? results(ids) : []);
      }),
    ),
  );
}

const textPart = shape({ type: "text", text }, cacheMark);
const unknownPart = shape({ type: "hologram", frames: json });
const systemMessages = (...parts) =>
  fc.array(shape({ role: fc.constantFrom("system", "developer"), content: textOr(...parts) }), {
    maxLength: 2,
  });

const chatParts = [
  textPart,
  unknownPart,
  shape({ type: "image_url", image_url: shape({ url: imageUrl }, { detail: "low" }) }),
  shape({
    type: "file",
    file: fc.oneof(
      shape({ file_id: text }),
      shape({ file_data: dataUrl("application/pdf") }, { filename: text }),
    ),
  }),
  shape({ type: "input_audio", input_audio: shape({ data: base64, format: "wav" }) }),
];
const chatCall = (id) =>
  fc.oneof(
    shape(
      { id, type: "function", function: shape({ name: "f", arguments: argumentText }) },
      { index: 0, extra_content: object },
    ),
    shape({ id, type: "custom", custom: shape({ name: "g", input: text }) }),
  );
export const openAiChat = conversation({
  system: systemMessages(textPart),
  request: joined(
    one(shape({ role: "user", content: textOr(...chatParts) }, { name: text })),
    systemMessages(textPart),
  ),
  reply: (ids) =>
    one(
      shape(
        { role: "assistant", ...(ids.length > 0 && { tool_calls: each(ids, chatCall) }) },
        {
          content: fc.oneof(textOr(textPart), fc.constantFrom(null, "", [])),
          reasoning_content: fc.string(),
          reasoning: text,
          refusal: null,
          name: text,
        },
      ),
    ),
  results: (ids) =>
    each(ids, (id) =>
      shape(
        { role: "tool", tool_call_id: id, content: fc.oneof(fc.string(), some(textPart)) },
        { name: "f" },
      ),
    ),
});

const source = fc.oneof(
  shape({ type: "base64", media_type: fc.constantFrom("image/png", "application/pdf"), data: base64 }),
  shape({ type: "url", url: text }),
  shape({ type: "file", file_id: text }),
);
const anthropicParts = [
  textPart,
  unknownPart,
  shape({ type: fc.constantFrom("image", "document"), source }, cacheMark),
];
const thinking = fc.oneof(
  shape({ type: "thinking", thinking: fc.string(), signature: base64 }),
  shape({ type: "redacted_thinking", data: base64 }),
);
const toolResult = (id) =>
  shape(
    { type: "tool_result", tool_use_id: id },
    { content: textOr(...anthropicParts), is_error: fc.boolean(), ...cacheMark },
  );
export const anthropic = conversation({
  request: some(shape({ role: "user", content: textOr(...anthropicParts) })),
  reply(ids) {
    const calls = each(ids, (id) => shape({ type: "tool_use", id, name: "f", input: object }, cacheMark));
    const blocks = joined(
      maybe(thinking),
      some(textPart, shape({ type: "server_tool_use", id: text, input: object })),
      calls,
    );
    return one(shape({ role: "assistant", content: ids.length > 0 ? blocks : fc.oneof(text, blocks) }));
  },
  results: (ids) =>
    fc.oneof(
      one(shape({ role: "user", content: joined(each(ids, toolResult), maybe(textPart)) })),
      each(ids, (id) => shape({ role: "user", content: one(toolResult(id)) })),
    ),
});
export const anthropicSystem = fc.option(textOr(textPart), { nil: undefined });

const signed = { thoughtSignature: base64 };
const geminiParts = [
  shape({ text }, signed),
  shape({ inlineData: shape({ mimeType: fc.constantFrom("image/png", "audio/wav"), data: base64 }) }),
  shape({ fileData: shape({ fileUri: text }, { mimeType: "video/mp4" }) }),
  shape({ executableCode: object }),
];
const geminiResponse = fc.oneof(
  object,
  text.map((output) => ({ output })),
  text.map((error) => ({ error })),
);
export const gemini = fc.boolean().chain((hasIds) => {
  const named = (id) => ({ name: "f", ...(hasIds && { id }) });
  return conversation({
    request: one(shape({ parts: some(...geminiParts) }, { role: "user" })),
    reply(ids) {
      const calls = each(ids, (id) => shape({ functionCall: shape(named(id), { args: object }) }, signed));
      return one(
        shape({
          role: "model",
          parts: joined(some(shape({ text, thought: true }, signed), ...geminiParts), calls),
        }),
      );
    },
    results(ids) {
      const responses = each(ids, (id) =>
        shape({ functionResponse: shape({ ...named(id), response: geminiResponse }) }),
      );
      return one(
        shape({ role: fc.constantFrom("user", "function"), parts: joined(responses, maybe(geminiParts[0])) }),
      );
    },
  });
});

const inputText = shape({ type: "input_text", text });

function items({ callId, image, reasoning, result }) {
  const parts = [
    inputText,
    unknownPart,
    shape({ type: "input_image", [image]: imageUrl }, { detail: "high" }),
    shape({ type: "input_file", file_id: text }),
  ];
  const content = textOr(
    shape({ type: "output_text", text }, { annotations: fc.array(object, { maxLength: 1 }) }),
    shape({ type: "refusal", refusal: text }),
  );
  const isComputer = (id) => id === "c1_1";
  const call = (id) =>
    isComputer(id)
      ? shape({ type: "computer_call", [callId]: id, action: object }, { id: text })
      : shape(
          { type: "function_call", [callId]: id, name: "f", arguments: argumentText },
          { id: text, status: "completed" },
        );
  return conversation({
    system: systemMessages(inputText),
    request: joined(
      one(shape({ role: "user", content: textOr(...parts) }, { type: "message" })),
      systemMessages(inputText),
    ),
    reply: (ids) =>
      joined(
        maybe(reasoning),
        some(
          shape({ role: "assistant", content }, { type: "message", id: text, status: "completed" }),
          shape({ type: "web_search_call", id: text }),
        ),
        each(ids, call),
      ),
    results: (ids) =>
      each(ids, (id) =>
        isComputer(id)
          ? shape({
              type: `computer_call_${result.suffix}`,
              [callId]: id,
              output: shape({ type: "computer_screenshot", image_url: imageUrl }),
            })
          : shape({
              type: `function_call_${result.suffix}`,
              [callId]: id,
              output: fc.oneof(textOr(...parts), textPart),
              ...result.fields,
            }),
      ),
  });
}

export const openAiResponses = items({
  callId: "call_id",
  image: "image_url",
  reasoning: shape(
    {
      type: "reasoning",
      id: text,
      summary: fc.array(shape({ type: "summary_text", text }), { maxLength: 2 }),
    },
    { encrypted_content: base64 },
  ),
  result: { suffix: "output" },
});
export const openAiAgents = items({
  callId: "callId",
  image: "image",
  reasoning: shape(
    { type: "reasoning", content: fc.array(inputText, { maxLength: 2 }) },
    { id: text, providerData: object },
  ),
  result: { suffix: "result", fields: { name: "f", status: "completed" } },
});

const options = {
  providerOptions: fc.constantFrom(
    { anthropic: { cacheControl: { type: "ephemeral" } } },
    { openai: { itemId: "id_1" } },
  ),
};
const fileData = fc.oneof(
  shape({ type: "data", data: fc.oneof(base64, fc.uint8Array()) }),
  shape({ type: "url", url: new URL("https://example.com/a") }),
  shape({ type: "reference", reference: object }),
  fc.uint8Array(),
);
const sdkParts = [
  shape({ type: "text", text }, options),
  unknownPart,
  shape(
    { type: "file", mediaType: fc.constantFrom("image/png", "image", "application/pdf"), data: fileData },
    options,
  ),
];
const sdkOutput = fc.oneof(
  shape({ type: fc.constantFrom("text", "error-text"), value: fc.string() }),
  shape({ type: fc.constantFrom("json", "error-json"), value: json }),
  shape({ type: "content", value: some(...sdkParts) }),
  shape({ type: "execution-denied" }, { reason: text }),
);
const sdkSystem = maybe(shape({ role: "system", content: text }, options));
export const aiSdk = conversation({
  system: sdkSystem,
  request: joined(one(shape({ role: "user", content: textOr(...sdkParts) }, options)), sdkSystem),
  reply(ids) {
    const call = (toolCallId, more) =>
      shape({ type: "tool-call", toolCallId, toolName: "f", input: json, ...more }, options);
    const said = some(
      ...sdkParts,
      shape({ type: "reasoning", text }, options),
      call("hosted", { providerExecuted: true }),
    );
    return one(
      shape({
        role: "assistant",
        content: joined(
          said,
          each(ids, (id) => call(id)),
        ),
      }),
    );
  },
  results(ids) {
    const results = each(ids, (toolCallId) =>
      shape({ type: "tool-result", toolCallId, toolName: "f", output: sdkOutput }, options),
    );
    return one(
      shape(
        {
          role: "tool",
          content: joined(maybe(shape({ type: "tool-approval-response", approved: true })), results),
        },
        options,
      ),
    );
  },
});

const langChainParts = [
  ...chatParts,
  ...anthropicParts,
  shape({ type: "image", data: base64 }, { mimeType: "image/png", mime_type: "image/gif" }),
];
const envelope = { id: text, name: text, additional_kwargs: object, response_metadata: object };
const langChainSystem = maybe(shape({ type: "system", content: textOr(textPart) }, envelope));
export const langChain = conversation({
  system: langChainSystem,
  request: joined(
    one(shape({ type: "human", content: textOr(...langChainParts) }, envelope)),
    langChainSystem,
  ),
  reply(ids) {
    const inline = each(ids, (id) =>
      shape({ type: "tool_use", id, name: "f", input: fc.oneof(object, argumentText) }),
    );
    const content = fc.oneof(
      fc.string(),
      joined(
        maybe(thinking),
        some(textPart, shape({ type: "reasoning", reasoning: text })),
        fc.oneof(inline, fc.constant([])),
      ),
    );
    return one(
      shape(
        {
          type: "ai",
          content,
          tool_calls: each(ids, (id) => shape({ id, name: "f", args: object }, { type: "tool_call" })),
        },
        envelope,
      ),
    );
  },
  results: (ids) =>
    each(ids, (id) =>
      shape(
        { type: "tool", tool_call_id: id, content: textOr(...langChainParts) },
        { status: fc.constantFrom("error", "success"), ...envelope },
      ),
    ),
});
