const OUTPUTS = {
  messages: ({ thinks, text, calls }, number) => [
    ...(thinks ? [{ type: "thinking", thinking: `Thought ${number}.` }] : []),
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map(({ id, name, input }) => ({ type: "tool_use", id: `toolu_${id}`, name, input })),
  ],
  responses({ thinks, text, calls }, number) {
    const reasoning = {
      type: "reasoning",
      id: `rs_${number}`,
      summary: [],
      encrypted_content: `gAAAA${number}`,
    };
    const content = [{ type: "output_text", text, annotations: [] }];
    return [
      ...(thinks ? [reasoning] : []),
      ...(text
        ? [{ type: "message", id: `msg_${number}`, role: "assistant", status: "completed", content }]
        : []),
      ...calls.map(({ id, input, ...call }) => ({
        id: `fc_${id}`,
        call_id: `call_${id}`,
        ...call,
        ...(typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", status: "completed", arguments: JSON.stringify(input) }),
      })),
    ];
  },
  chat({ thinks, text, calls }, number) {
    // Indented, so that a test sees it when arguments are parsed and written again.
    const tool_calls = calls.map(({ id, name, input }) => ({
      id: `call_${id}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input, null, 1) },
    }));
    return [
      {
        role: "assistant",
        content: text || null,
        refusal: null,
        ...(thinks && { reasoning_content: `Thought ${number}.` }),
        ...(calls.length > 0 && { tool_calls }),
      },
    ];
  },
};

/**
 * A model's reply `{ thinks, text, calls: [{ name, input }] }` in an API's shape, as a strict provider's `answer`
 * gives it. Its ids are made from `number`. An `input` that is a string calls a custom tool.
 */
export function outputOf(api, { calls = [], ...reply }, number) {
  const numbered = calls.map((call, index) => ({ id: `${number}_${index}`, ...call }));
  return OUTPUTS[api]({ ...reply, calls: numbered }, number);
}

export function usageOf(api, input, output = 9) {
  const total_tokens = input + output;
  if (api === "chat") return { prompt_tokens: input, completion_tokens: output, total_tokens };
  const rest =
    api === "messages" ? { cache_creation_input_tokens: 0, cache_read_input_tokens: 0 } : { total_tokens };
  return { input_tokens: input, output_tokens: output, ...rest };
}
