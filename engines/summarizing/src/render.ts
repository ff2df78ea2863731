import { type Message, renderTranscript, type TokenCounter } from "@ctxengine/plugin-sdk";
import { type Carried, idOf, type State, type Summary } from "./state.js";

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

function isIdentifier({ kind }: Carried): boolean {
  return kind === "identifier" || kind === "foundIdentifier";
}

export function carriedTokens(item: Carried, counter: TokenCounter): number {
  return counter.countText(item.text) + (isIdentifier(item) ? 1 : LABEL_TOKENS);
}

function renderCarried(carried: Carried[]): string[] {
  const quote = ({ text, name }: Carried): string => renderWhole({ role: "user", name, content: text });
  const said = carried.filter((item) => !isIdentifier(item) && item.kind !== "request").map(quote);
  const asked = carried.filter(({ kind }) => kind === "request").map(quote);
  const quoted = said.join("\n");
  const list = (kind: Carried["kind"], heading: string): string[] => {
    const texts = carried.filter((item) => item.kind === kind && !quoted.includes(item.text));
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
