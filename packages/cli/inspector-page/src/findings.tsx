import type { JSX } from "preact";
import { statusesAt } from "../../src/inspector/data.js";
import type { Go } from "./address.js";
import { count, counted } from "./format.js";
import { firstChangeRows, itemRow, nameOf, type Moment, type Row } from "./rows.js";

interface Props {
  moment: Moment;
  go: Go;
}

function Link({ row, go }: { row: Row; go: Go }): JSX.Element {
  return (
    <button class="link" onClick={() => go({ message: row.key })}>
      {nameOf(row)}
    </button>
  );
}

/** The first message that differs from the previous prompt's, and the recorded reason. */
export function CacheBreak({ moment, go }: Props): JSX.Element | null {
  const { conversation, run, callIndex } = moment;
  const { was, now } = firstChangeRows(moment) ?? {};
  if (!was) return null;
  const { firstChange, reusedTokens } = run.calls[callIndex]!;
  const status = conversation.statuses[statusesAt(run, callIndex)[was.historyIndex ?? -1] ?? -1];
  const isEdited = now?.key === was.key;
  return (
    <p>
      The first change is{" "}
      {typeof firstChange === "string"
        ? `in the ${firstChange === "system" ? "system prompt" : "tools"}`
        : `at message ${count(firstChange! + 1)} of the prompt`}
      , after {counted(reusedTokens, "token")}: <Link row={was} go={go} />{" "}
      {isEdited ? (
        "reads otherwise"
      ) : now ? (
        <>
          gave way to {now.message.synthetic && "a new "}
          <Link row={now} go={go} />
        </>
      ) : (
        "is gone"
      )}
      . {status && (isEdited || status.fate !== "kept") && status.reason}
    </p>
  );
}

/** What a blind step's reply repeats, by the message that last had it. */
export function MissingReferences({ moment: { conversation, run, callIndex }, go }: Props): JSX.Element {
  const { missing } = run.calls[callIndex]!;
  const statuses = statusesAt(run, callIndex);
  return (
    <ul class="missing" aria-label="What the prompt lacked">
      {[...new Set(missing.map(({ source }) => source))].map((source) => (
        <li>
          From <Link row={itemRow(conversation, source)} go={go} /> (
          {conversation.statuses[statuses[source]!]!.fate}):{" "}
          {missing
            .filter((reference) => reference.source === source)
            .map(({ text }) => (
              <code>{text}</code>
            ))}
        </li>
      ))}
    </ul>
  );
}
