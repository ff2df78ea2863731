/** Routes that carry a conversation in a form that the proxy does not read. */
const UNREAD_APIS = new Map([
  ["Bedrock's API", /\/model\/.+\/(?:invoke|converse)[\w-]*$/],
  ["Gemini's API", /(?::|%3A)(?:stream)?generateContent$/i],
  ["Ollama's own API", /\/api\/(?:chat|generate)$/],
]);

export function unreadApiOf(path: string): string | undefined {
  const route = path.split("?")[0]!;
  return [...UNREAD_APIS].find(([, pattern]) => pattern.test(route))?.[0];
}
