import { findDetails, type Message, renderTranscript, type TokenCounter } from "@ctxengine/plugin-sdk";
import { byTime, type Carried, idOf, isIdentifier, type State, type Summary } from "./state.js";

const SAID = "[note] The user's own words, oldest first. They hold unless the user changed them later.";
const ASKED = "[note] The user's last full request before the messages below:";
const LABEL_TOKENS = 4;

/** A message as labelled text in which nothing can pass for another speaker's label. */
export function renderWhole(message: Message): string {
  return renderTranscript(message, Infinity, () => 0);
}

export function renderSummary(summary: Summary): string {
  return `[summary ${idOf(summary)}]\n${summary.text}`;
}

export function carriedTokens(item: Carried, counter: TokenCounter): number {
  return counter.countText(item.text) + (isIdentifier(item) ? 1 : LABEL_TOKENS);
}

/** Sentences that stood side by side are joined again, as they were written. */
function rejoin(sentences: Carried[]): Carried[] {
  const passages: Carried[] = [];
  for (const sentence of sentences.toSorted(byTime)) {
    const { at, gap, text } = sentence;
    const last = passages.at(-1);
    const follows = last && gap !== undefined && last.at[0] === at[0] && last.at[1] === at[1] - 1;
    if (follows) Object.assign(last, { at, text: last.text + gap + text });
    else passages.push({ ...sentence });
  }
  return passages;
}

/** Later lines lose their quotation marks: they are the user's too, and labels in them are defused. */
function quote({ text, name }: Carried): string {
  return renderWhole({ role: "user", name, content: text }).replaceAll("\n> ", "\n");
}

function renderCarried(carried: Carried[]): string[] {
  const said = rejoin(carried.filter((item) => !isIdentifier(item) && item.kind !== "request")).map(quote);
  const asked = carried.filter(({ kind }) => kind === "request").map(quote);
  const quoted = said.join("\n");
  const shown = new Set(findDetails({ role: "user", content: quoted }).map(({ text }) => text));
  const list = (kind: Carried["kind"], heading: string): string[] => {
    const texts = carried.filter((item) => item.kind === kind && !shown.has(item.text));
    const content = `${heading}: ${texts.map(({ text }) => text).join(" ")}`;
    return texts.length > 0 ? [renderWhole({ role: "custom", content })] : [];
  };
  return [
    ...(said.length > 0 ? [SAID, quoted] : []),
    ...list("identifier", "Identifiers that the user gave"),
    ...list("foundIdentifier", "Identifiers seen in tool output and replies"),
    ...(asked.length > 0 ? [ASKED, ...asked] : []),
  ];
}

/** The text of the compaction. A host marks all of it as data. */
export function renderState({ summaries, carried }: State): string {
  return [...summaries.map(renderSummary), renderCarried(carried).join("\n")].join("\n\n").trim();
}
