const HEAD_SHARE = 0.6;
/** No token is expected to be longer, so the rest of a huge text need not be counted. */
const MAX_CHARACTERS_PER_TOKEN = 12;

function keepEnds(text: string, characters: number): string {
  const headLength = Math.ceil(characters * HEAD_SHARE);
  const head = text.slice(0, headLength).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - (characters - headLength)).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[… ${text.length - head.length - tail.length} characters clipped …]\n${tail}`;
}

/** Keeps the head and the tail around a marker, within `maxTokens`. Empty if even the marker is too much. */
export function clipText(text: string, maxTokens: number, countText: (text: string) => number): string {
  if (Number.isNaN(Number(maxTokens))) throw new RangeError(`clipText: maxTokens is ${maxTokens}.`);
  if (maxTokens === Infinity) return text;
  const most = maxTokens * MAX_CHARACTERS_PER_TOKEN;
  if (text.length <= most && countText(text) <= maxTokens) return text;

  let characters = Math.max(0, Math.min(text.length - 1, Math.floor(most)));
  for (;;) {
    const clipped = keepEnds(text, characters);
    const tokens = countText(clipped);
    if (Number.isNaN(Number(tokens))) throw new RangeError(`clipText: countText returned ${tokens}.`);
    if (tokens <= maxTokens) return clipped;
    if (characters === 0) return countText("[…]") <= maxTokens ? "[…]" : "";
    characters = Math.max(0, Math.min(characters - 1, Math.floor((characters * maxTokens * 0.98) / tokens)));
  }
}
