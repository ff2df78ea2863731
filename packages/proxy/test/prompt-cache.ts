import { createHash } from "node:crypto";

const CHARACTERS_PER_TOKEN = 3.6;
const LOOKBACK_BLOCKS = 20;
const MIN_CACHED = 1_024;

const listOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** In the order in which the provider caches them. */
function blocksOf({ api, body }) {
  if (api === "responses") return [...listOf(body.tools), ...listOf(body.instructions), ...body.input];
  return [
    ...listOf(body.tools).filter((tool) => !tool.defer_loading),
    ...listOf(body.system).filter(({ text }) => !text.startsWith("x-anthropic-billing-header")),
    ...body.messages.flatMap(({ role, content }) => listOf(content).map((block) => ({ role, ...block }))),
  ];
}

/**
 * Gives each request's usage as the providers' caches would. Anthropic stores a prefix only where a request marks
 * one, and finds it up to 20 blocks before a mark. OpenAI marks the last item and the opening run by itself.
 */
export function promptCache() {
  const stored = new Set();
  return (request) => {
    const { api, body } = request;
    const blocks = blocksOf(request);
    const opening = blocks.findIndex(({ role }) => role === "user") - 1;
    const hash = createHash("sha1").update(body.model);
    let tokens = 0;
    const prefixes = blocks.map(
      ({ cache_control, internal_chat_message_metadata_passthrough: _, ...block }, index) => {
        const text = JSON.stringify(Object.entries(block).sort(([one], [other]) => one.localeCompare(other)));
        tokens += Math.ceil(text.length / CHARACTERS_PER_TOKEN);
        const isMarked =
          api === "messages" ? cache_control : index === opening || index === blocks.length - 1;
        return {
          key: hash.update(text).copy().digest("hex"),
          tokens,
          isMarked: isMarked && tokens >= MIN_CACHED,
        };
      },
    );
    const inReach = prefixes.filter((_, index) =>
      prefixes.slice(index, index + LOOKBACK_BLOCKS + 1).some(({ isMarked }) => isMarked),
    );
    const read = inReach.findLast(({ key }) => stored.has(key))?.tokens ?? 0;
    const marked = prefixes.filter(({ isMarked }) => isMarked);
    for (const { key } of marked) stored.add(key);
    const written = (marked.at(-1)?.tokens ?? 0) - read;
    if (api === "messages") {
      const input_tokens = tokens - read - written;
      return {
        input_tokens,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: 100,
      };
    }
    const input_tokens_details = { cached_tokens: read, cache_write_tokens: written };
    return { input_tokens: tokens, input_tokens_details, output_tokens: 100, total_tokens: tokens + 100 };
  };
}
