import { blocksOf } from "../helpers/content.js";
import { fairShares, sum } from "../helpers/shares.js";
import { clipPart, minTokens, minTokensWithThinking } from "./clip.js";
import { type Part, totalTokens } from "./part.js";

/** Keeps only a round's last calls, with their results. */
function withLastCalls(parts: readonly Part[], round: Part, count: number): Part[] {
  const start = parts.indexOf(round);
  const gone = round.calls.slice(0, round.calls.length - count);
  const caller = round.variant(`calls:${count}`, (message) => ({
    ...message,
    content: blocksOf(message).filter((block) => block.type !== "toolCall" || !gone.includes(block)),
  }));
  const answersGone = (part: Part): boolean => gone.some(({ id }) => id === part.answers);
  const rest = parts.slice(start + 1).filter((part) => !answersGone(part));
  return [...parts.slice(0, start), ...(count > 0 ? [caller] : []), ...rest];
}

function clipToFit(parts: readonly Part[], request: Part | undefined, room: number): Part[] | undefined {
  const withThinking = parts.map(minTokensWithThinking);
  const floors = sum(withThinking, Number) <= room ? withThinking : parts.map(minTokens);
  let spare = room - sum(floors, Number);
  if (spare < 0) return undefined;

  // The user's words stay whole if the rest can shrink enough.
  const at = request ? parts.indexOf(request) : -1;
  if (request && request.tokens - floors[at]! <= spare) {
    spare -= request.tokens - floors[at]!;
    floors[at] = request.tokens;
  }
  const shares = fairShares(
    parts.map((part, index) => part.tokens - floors[index]!),
    spare,
  );
  const clipped = parts.map((part, index) => clipPart(part, floors[index]! + shares[index]!));
  return totalTokens(clipped) <= room ? clipped : undefined;
}

/** Makes the task itself fit: by clipping, then by giving up the round's oldest calls, then all but the request. */
export function squeeze(
  parts: readonly Part[],
  request: Part | undefined,
  round: Part | undefined,
  room: number,
): Part[] | undefined {
  let fitted = clipToFit(parts, request, room);
  for (let count = round?.calls.length ?? 0; !fitted && round && count > 0;) {
    count = Math.floor(count * 0.75);
    fitted = clipToFit(withLastCalls(parts, round, count), request, room);
  }
  if (fitted) return fitted;
  const alone = request && clipPart(request, room);
  return alone && alone.tokens <= room ? [alone] : undefined;
}
