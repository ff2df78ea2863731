import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Address, Go } from "./address.js";
import { Detail } from "./detail.js";
import { count } from "./format.js";
import { useHotkeys } from "./hooks.js";
import { MessageList } from "./message-list.js";
import { fullText, patternFor } from "./messages.js";
import {
  bySize,
  changeRows,
  historyRows,
  promptRows,
  rowFor,
  summaryRows,
  type Moment,
  type Row,
} from "./rows.js";
import { savePrompt } from "./save.js";

const VIEWS = new Map([
  ["Prompt", promptRows],
  ["Changes", changeRows],
  ["History", historyRows],
]);
const FATES = ["kept", "clipped", "compacted", "recalled", "dropped"];

function search(moment: Moment, query: string): Row[] {
  const pattern = patternFor(query);
  if (!pattern) return historyRows(moment);
  return [...historyRows(moment), ...summaryRows(moment)].filter(({ message }) =>
    pattern.test(fullText(message)),
  );
}

interface Props {
  moment: Moment;
  /** What a saved prompt is named after. */
  source: string;
  address: Address;
  go: Go;
}

export function Explorer({ moment, source, address, go }: Props): JSX.Element {
  const { conversation, run, callIndex } = moment;
  const { search: query = "", fate = "", sort } = address;
  const view = VIEWS.has(address.view ?? "") ? address.view! : "Prompt";
  const isHistory = view === "History";
  const searchBox = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useHotkeys({ "/": () => searchBox.current?.select() });

  const pattern = useMemo(() => patternFor(query), [query]);
  const found = useMemo(() => {
    const now = { conversation, run, callIndex };
    return isHistory ? search(now, query) : VIEWS.get(view)!(now);
  }, [view, isHistory, query, conversation, run, callIndex]);
  const filtered = isHistory && fate ? found.filter(({ badge }) => badge === fate) : found;
  const rows = sort === "size" ? bySize(filtered) : filtered;
  const selected = rows.findIndex(({ key }) => key === address.message);
  // The selected message stays on show when the list no longer has it.
  const shown = rows[selected] ?? rowFor(moment, address.message);

  return (
    <div class="explorer">
      <div class="controls">
        <div class="segments" role="group" aria-label="View">
          {[...VIEWS.keys()].map((name) => (
            <button aria-pressed={name === view} onClick={() => go({ view: name })}>
              {name}
            </button>
          ))}
        </div>
        <input
          ref={searchBox}
          type="search"
          aria-label="Search messages and summaries"
          placeholder="Search messages and summaries"
          value={query}
          onInput={({ currentTarget: { value } }) => {
            const [first] = value.trim() ? search(moment, value) : [];
            go(
              { search: value, view: "History", ...(first && { message: first.key }) },
              query ? "step" : "jump",
            );
          }}
          onKeyDown={(event) => event.key === "Enter" && list.current?.focus()}
        />
        {isHistory && (
          <select
            aria-label="Fate"
            value={fate}
            onChange={(event) => go({ fate: event.currentTarget.value })}
          >
            <option value="">Any fate</option>
            {FATES.map((name) => (
              <option value={name}>
                {name} ({count(found.filter(({ badge }) => badge === name).length)})
              </option>
            ))}
          </select>
        )}
        <button
          aria-pressed={sort === "size"}
          onClick={() => go({ sort: sort === "size" ? undefined : "size" })}
        >
          Sort by size
        </button>
        <span class="muted" role="status">
          {count(rows.length)} listed
        </span>
        <button class="end" onClick={() => savePrompt(moment, source)}>
          Save prompt as JSON
        </button>
      </div>
      <div class="panes">
        <MessageList
          viewport={list}
          rows={rows}
          selected={selected}
          pattern={isHistory ? pattern : undefined}
          onSelect={(index) => rows[index] && go({ message: rows[index].key }, "step")}
        />
        {shown ? (
          <Detail key={shown.key} row={shown} isListed={selected >= 0} {...{ moment, pattern, go }} />
        ) : (
          <p class="empty muted">
            {rows.length > 0 ? "Select a message." : isHistory ? "No message matches." : "Nothing changed."}
          </p>
        )}
      </div>
    </div>
  );
}
