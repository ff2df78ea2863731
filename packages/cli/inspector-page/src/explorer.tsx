import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Detail } from "./detail.js";
import { count } from "./format.js";
import { useHotkeys } from "./hooks.js";
import { MessageList } from "./message-list.js";
import { fullText, patternFor } from "./messages.js";
import { changeRows, historyRows, promptJson, promptRows, type Moment } from "./rows.js";

const VIEWS = { Prompt: promptRows, Changes: changeRows, History: historyRows };
const FATES = ["kept", "clipped", "summarized", "recalled", "dropped"];
type View = keyof typeof VIEWS;

function download(name: string, json: string): void {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function Explorer({ onCall, ...moment }: Moment & { onCall: (call: number) => void }): JSX.Element {
  const { conversation, run, callIndex } = moment;
  const [view, setView] = useState<View>("Prompt");
  const [query, setQuery] = useState("");
  const [fate, setFate] = useState("");
  const [selectedKey, setSelectedKey] = useState<string>();
  const searchBox = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  useHotkeys({ "/": () => searchBox.current?.select() });

  const pattern = useMemo(() => patternFor(query), [query]);
  const matches = useMemo(
    () =>
      pattern &&
      conversation.items
        .slice(0, conversation.historyLength)
        .map(({ message }) => pattern.test(fullText(message))),
    [conversation, pattern],
  );
  const all = useMemo(
    () => VIEWS[view]({ conversation, run, callIndex }),
    [view, conversation, run, callIndex],
  );
  const isHistory = view === "History";
  const found = isHistory && matches ? all.filter((_, place) => matches[place]) : all;
  const rows = isHistory && fate ? found.filter(({ badge }) => badge === fate) : found;
  const selected = Math.max(
    0,
    rows.findIndex(({ key }) => key === selectedKey),
  );

  return (
    <div class="explorer">
      <div class="controls">
        <div class="segments" role="group" aria-label="View">
          {(Object.keys(VIEWS) as View[]).map((name) => (
            <button aria-pressed={name === view} onClick={() => setView(name)}>
              {name}
            </button>
          ))}
        </div>
        <input
          ref={searchBox}
          type="search"
          aria-label="Search the history"
          placeholder="Search the history"
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setView("History");
          }}
          onKeyDown={(event) => event.key === "Enter" && list.current?.focus()}
        />
        {isHistory && (
          <select aria-label="Fate" value={fate} onChange={(event) => setFate(event.currentTarget.value)}>
            <option value="">Any fate</option>
            {FATES.map((name) => (
              <option value={name}>
                {name} ({count(found.filter(({ badge }) => badge === name).length)})
              </option>
            ))}
          </select>
        )}
        <span class="muted" role="status">
          {count(rows.length)} listed
        </span>
        <button class="end" onClick={() => download(`prompt-${callIndex + 1}.json`, promptJson(moment))}>
          Save prompt as JSON
        </button>
      </div>
      <div class="panes">
        <MessageList
          viewport={list}
          rows={rows}
          selected={selected}
          pattern={isHistory ? pattern : undefined}
          onSelect={(index) => setSelectedKey(rows[index]?.key)}
        />
        {rows[selected] ? (
          <Detail
            key={rows[selected].key}
            row={rows[selected]}
            moment={moment}
            pattern={pattern}
            onCall={onCall}
          />
        ) : (
          <p class="empty muted">{isHistory ? "No message matches." : "Nothing changed."}</p>
        )}
      </div>
    </div>
  );
}
