import { tokenize } from "./terms.js";

/** Words that agree, refuse or urge on, and name no subject. */
const FILLER =
  /(?<![\p{L}\p{N}])(?:yes|yeah|yep|nope|ok|okay|sure|fine|good|great|right|please|thanks?|go|ahead|continue|proceed|try|more|next|now|let|sounds|ja|nein|bitte|weiter|oui|non|merci|sí|vale|gracias|да|нет|はい|いいえ|うん|お願いします|続けて(?:ください)?|好的?|是的|继续|谢谢)(?![\p{L}\p{N}])/giu;
const POINTS_BACK =
  /\b(?:it|that|this|these|those|them|they|one|same|again|instead)\b|[こそあ]れ|その|[这那]个/i;
/** With this many words of substance, a request stands alone even if it points back. */
const ENOUGH_WORDS = 3;

/** Whether a request, such as "yes please" or "fix that", takes its subject from what was said before it. */
export function isFollowUp(text: string): boolean {
  const tokens = tokenize(text.replace(FILLER, " "));
  const words = tokens.filter(({ partial }) => !partial).length;
  return tokens.length === 0 || (words < ENOUGH_WORDS && POINTS_BACK.test(text));
}
