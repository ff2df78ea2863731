import { type Evidence, gatherEvidence } from "./evidence.js";
import { type Figures, readFigures } from "./figures.js";
import { CODES, WORDING } from "./wording.js";

export interface ProviderErrorClass {
  kind: "overflow" | "output_cap" | "rate_limit" | "quota" | "media" | "other";
  /** The window, or the output cap, that the provider states. */
  limit?: number;
  /** The input size that it states, without the requested output where it tells the two apart. */
  used?: number;
}

/** Answers `undefined` to leave the error to the next rule. */
export type ProviderErrorRule = (error: unknown) => ProviderErrorClass | undefined;

/** No provider refuses a request's size with these. Some do with 403, and local servers with 500. */
const UNRELATED_STATUSES = new Set([401, 404, 405, 407, 408, 409, 504, 529]);
/** An output cap of this share of the window leaves no room, however short the history. */
const CROWDING_OUTPUT_SHARE = 0.9;

function hasCode({ codes }: Evidence, pattern: RegExp): boolean {
  return codes.some((code) => pattern.test(code));
}

function sized(kind: ProviderErrorClass["kind"], limit?: number, used?: number): ProviderErrorClass {
  return { kind, ...(limit !== undefined && { limit }), ...(used !== undefined && { used }) };
}

/** These often speak of tokens and of shorter prompts, so they are ruled out first. */
function classifyAllowance(evidence: Evidence): ProviderErrorClass | undefined {
  const { status, text } = evidence;
  if (status === 402 || hasCode(evidence, CODES.quota)) return { kind: "quota" };
  if (WORDING.shortPeriod.test(text) || hasCode(evidence, WORDING.shortPeriod)) return { kind: "rate_limit" };
  if (WORDING.quota.test(text)) return { kind: "quota" };
  if (status === 429 || hasCode(evidence, CODES.rateLimit) || WORDING.rateLimit.test(text)) {
    return { kind: "rate_limit" };
  }
  return undefined;
}

/** Where input and output are too much together, the one that takes most of the window is at fault. */
function classifyWindow({ limit, input, output, total }: Figures): ProviderErrorClass {
  const used = input ?? (total !== undefined && total > (output ?? 0) ? total - (output ?? 0) : undefined);
  if (limit === undefined || output === undefined || (used ?? 0) >= limit)
    return sized("overflow", limit, used);
  const outputAtFault =
    output >= limit * CROWDING_OUTPUT_SHARE ||
    (used !== undefined && used <= limit / 2 && used + output > limit);
  return outputAtFault ? sized("output_cap", limit, input) : sized("overflow", limit, used);
}

function classifySize(evidence: Evidence): ProviderErrorClass | undefined {
  const { status, text } = evidence;
  const codedOverflow = hasCode(evidence, CODES.overflow);
  if (WORDING.noRoomLeft.test(text)) return { kind: "overflow" };
  if (!codedOverflow && WORDING.notSize.test(text)) return undefined;

  const speaksOfTokens = codedOverflow || /token|context/.test(text);
  const aboutMedia = [WORDING.media, WORDING.badMedia, WORDING.mediaCount, WORDING.payload];
  if (!speaksOfTokens && aboutMedia.some((wording) => wording.test(text))) return { kind: "media" };

  const figures = WORDING.otherUnit.test(text) && !text.includes("token") ? {} : readFigures(text);
  const { limit, input, output, total } = figures;
  if (WORDING.outputCap.test(text)) {
    const blamesInput = input !== undefined || WORDING.blamesInput.test(text);
    if (!blamesInput) return sized("output_cap", limit);
    if (output !== undefined || (input ?? total) !== undefined) return classifyWindow(figures);
  }
  if (codedOverflow || WORDING.overflow.test(text)) return classifyWindow(figures);
  if (status === 413 || hasCode(evidence, CODES.media) || WORDING.media.test(text)) return { kind: "media" };
  return undefined;
}

const builtInRule: ProviderErrorRule = (error) => {
  const evidence = gatherEvidence(error);
  // A gateway's lack of a route for images, or a file that has expired.
  if (
    evidence.status === 404 &&
    /endpoint|download|fetch|file not found/.test(evidence.text) &&
    WORDING.badMedia.test(evidence.text)
  )
    return { kind: "media" };
  if (evidence.succeeded || UNRELATED_STATUSES.has(evidence.status ?? 0)) return undefined;
  if (evidence.status !== 429 && hasCode(evidence, CODES.unrelated)) return undefined;
  return classifyAllowance(evidence) ?? classifySize(evidence);
};

/**
 * Says why a provider refused a request, from the error as its client threw it.
 * `rules` are tried first. It never throws: a rule that does is passed over.
 */
export function classifyProviderError(
  error: unknown,
  rules: readonly ProviderErrorRule[] = [],
): ProviderErrorClass {
  for (const rule of [...rules, builtInRule]) {
    try {
      const answer = rule(error);
      if (answer) return answer;
    } catch {
      // The caller is already handling one error, and must get that one.
    }
  }
  return { kind: "other" };
}

/** What a refusal says beyond its kind. */
export interface ErrorDetails {
  /** Its limit is on the input, and not the window. */
  limitsInput: boolean;
  /** The model checks signed thinking against what precedes it. */
  bindsThinking: boolean;
  /** The body has too many bytes. */
  isTooLarge: boolean;
  /** How many attachments are allowed. Infinity where there are too many, and it does not say. */
  attachments?: number;
}

export function errorDetailsOf(error: unknown): ErrorDetails {
  const { status, text } = gatherEvidence(error);
  const counted = WORDING.mediaCount.exec(text);
  return {
    bindsThinking: WORDING.staleThinking.test(text),
    limitsInput: WORDING.inputLimit.test(text),
    isTooLarge: (status === 413 || WORDING.payload.test(text)) && !WORDING.media.test(text),
    attachments: counted ? Number(counted.slice(1).find(Boolean) ?? Infinity) : undefined,
  };
}
