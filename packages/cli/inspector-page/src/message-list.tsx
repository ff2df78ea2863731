import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { count } from "./format.js";
import { Highlight } from "./highlight.js";
import { fullText, preview, speakerOf } from "./messages.js";
import type { Row } from "./rows.js";

const ROW_HEIGHT = 28;
const VISIBLE_ROWS = 15;
const SPARE_ROWS = 10;
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -VISIBLE_ROWS,
  PageDown: VISIBLE_ROWS,
  Home: -Infinity,
  End: Infinity,
};

interface Props {
  viewport: RefObject<HTMLDivElement>;
  rows: Row[];
  selected: number;
  pattern: RegExp | undefined;
  onSelect: (index: number) => void;
}

/** Only the rows in view exist as elements. */
export function MessageList({ viewport, rows, selected, pattern, onSelect }: Props): JSX.Element {
  const [scrollTop, setScrollTop] = useState(0);
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);

  useLayoutEffect(() => {
    const element = viewport.current!;
    const top = selected < 0 ? element.scrollTop : selected * ROW_HEIGHT;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + ROW_HEIGHT - element.clientHeight));
    setScrollTop(element.scrollTop);
  }, [viewport, selected, rows.length]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (move === undefined) return;
    event.preventDefault();
    onSelect(Math.max(0, Math.min(rows.length - 1, selected + move)));
  };

  return (
    <div
      ref={viewport}
      class="list"
      role="listbox"
      aria-label="Messages"
      aria-activedescendant={selected < 0 ? undefined : `row-${selected}`}
      tabIndex={0}
      style={{ height: VISIBLE_ROWS * ROW_HEIGHT }}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.length * ROW_HEIGHT }}>
        {rows.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS).map((row, offset) => {
          const index = first + offset;
          const speaker = row.label ?? speakerOf(row.message);
          return (
            <div
              key={index}
              id={`row-${index}`}
              role="option"
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
              onClick={() => onSelect(index)}
            >
              <span class="number">{row.historyIndex === undefined ? "" : row.historyIndex + 1}</span>
              <span class="speaker" data-speaker={speaker}>
                {speaker}
              </span>
              <span class="preview">
                <Highlight text={preview(fullText(row.message), pattern)} pattern={pattern} />
              </span>
              <span class="badge" data-badge={row.badge}>
                {row.badge}
              </span>
              <span class="number">{count(row.tokens)}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
