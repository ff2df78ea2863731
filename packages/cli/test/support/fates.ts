import { isDeepStrictEqual } from "node:util";
import { blocksOf, textOf } from "@ctxengine/plugin-sdk";
import { toPromptMessage } from "@ctxengine/plugin-sdk/internal";
import { linesIn, searchableText } from "../../src/measure/references.js";
import { promptAt, statusesAt } from "../../src/inspector/data.js";

/** What each phrase of a reason claims. */
const CLAIMS = [
  [
    /word for word/,
    ({ sent, original }) =>
      isDeepStrictEqual(blocksOf(sent), blocksOf(original)) && sent.toolCallId === original.toolCallId,
  ],
  [/guard shortened/, ({ id, report }) => report.clips.some(({ messageId }) => messageId === id)],
  [
    /engine (shortened|changed)/,
    ({ sent, original }) => !isDeepStrictEqual(blocksOf(sent), blocksOf(original)),
  ],
  [/guard had no room/, ({ id, report }) => report.dropped.messageIds.includes(id)],
  [/guard removed it/, ({ id, report }) => report.repairs.some(({ messageId }) => messageId === id)],
  [/engine left it out/, ({ id, report }) => !report.dropped.messageIds.includes(id)],
  [/left a summary/, ({ messages }) => messages.some(({ synthetic }) => synthetic?.kind === "summary")],
  [/has no summary/, ({ messages }) => !messages.some(({ synthetic }) => synthetic?.kind === "summary")],
];

/** Where the inspector's data for one run disagrees with the prompts that were made. */
export function falseFates(data, history, prompts) {
  const [run] = data.runs;
  const places = new Map(history.map(({ id }, place) => [id, place]));
  const cuts = prompts.map(({ report }) =>
    places.get(report.compactions.findLast(({ status }) => status === "applied")?.firstKeptEntryId),
  );
  const lastSent = new Map();
  const faults = [];
  const checked = new Map();
  for (const [call, { messages, report }] of prompts.entries()) {
    const shown = promptAt(run, call).map((item) => data.items[item].message.content);
    if (
      !isDeepStrictEqual(
        shown,
        messages.map(({ content }) => content),
      )
    )
      faults.push({ call, fault: "another prompt" });
    const byId = new Map(messages.map((message) => [message.id, message]));
    const quoted = new Set(
      messages.flatMap(({ synthetic }) => (synthetic?.kind !== "summary" && synthetic?.sources) || []),
    );
    const enginesText = messages.flatMap((message) => (message.synthetic ? textOf(message) : [])).join("\n");
    const isRepeated = (place) =>
      linesIn(searchableText(history[place])).some((line) => enginesText.includes(line));
    const statuses = statusesAt(run, call);
    for (const [place, status] of statuses.entries()) {
      const { fate, reason } = data.statuses[status];
      const { id } = history[place];
      const sent = byId.get(id);
      if (sent) lastSent.set(place, call);
      let holds =
        Boolean(sent) === (fate === "kept" || fate === "clipped") &&
        (fate === "recalled" ? quoted.has(id) || isRepeated(place) : Boolean(sent) || !quoted.has(id));
      const isChecked = checked.get(place)?.status === status && checked.get(place).sent === sent;
      if (holds && !(isChecked && /word for word|cut it off/.test(reason))) {
        checked.set(place, { status, sent });
        const facts = { id, sent, original: toPromptMessage(history[place]), messages, report };
        holds = CLAIMS.every(([phrase, isTrue]) => !phrase.test(reason) || isTrue(facts));
        const [, number] = /compaction before call ([\d,]+)/.exec(reason) ?? [];
        const blamed = Number(number?.replaceAll(",", "")) - 1;
        const hadLeft =
          place < (run.calls[blamed - 1]?.historyLength ?? 0) && lastSent.get(place) !== blamed - 1;
        if (number)
          holds &&=
            blamed <= call &&
            cuts[blamed] > place &&
            !(lastSent.get(place) >= blamed) &&
            hadLeft === reason.includes("already");
      }
      if (!holds) faults.push({ call, place, fate, reason });
    }
  }
  return faults;
}
