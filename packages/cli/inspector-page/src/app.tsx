import type { JSX } from "preact";
import type { InspectorData } from "../../src/inspector/data.js";
import { callAt, indexIn, useAddress } from "./address.js";
import { CallBar } from "./call-bar.js";
import { Charts } from "./charts.js";
import { Comparison } from "./comparison.js";
import { Explorer } from "./explorer.js";
import { count, counted, runName } from "./format.js";
import { useHotkeys, useTheme } from "./hooks.js";

export function App({ data }: { data: InspectorData }): JSX.Element {
  const [theme, toggleTheme] = useTheme();
  const [address, go] = useAddress();

  const { title, conversations } = data;
  const conversationIndex = indexIn(conversations.length, address.conversation, 0);
  const conversation = conversations[conversationIndex]!;
  const { runs } = conversation;
  const names = runs.map((run) => runName(run, runs));
  const runIndex = Math.max(0, names.indexOf(address.engine ?? ""));
  const run = runs[runIndex]!;
  const callIndex = indexIn(run.calls.length, address.call, run.calls.length - 1);
  const moment = { conversation, run, callIndex };
  const source = conversations.length > 1 ? `${title} conversation ${conversationIndex + 1}` : title;

  useHotkeys({
    "[": () => go(callAt(Math.max(0, callIndex - 1)), "step"),
    "]": () => go(callAt(Math.min(run.calls.length - 1, callIndex + 1)), "step"),
    e: () => go({ engine: names[(runIndex + 1) % runs.length] }),
  });

  return (
    <>
      <header>
        <div>
          {data.hasList && <a href="../">All conversations</a>}
          <h1>{title}</h1>
          <p class="muted">
            {counted(conversation.historyLength, "message")} · {counted(run.calls.length, "model call")} ·{" "}
            {conversation.model && `${conversation.model} · `}budget{" "}
            {count(run.calls[callIndex]?.budget ?? run.budget)} tokens
          </p>
        </div>
        {conversations.length > 1 && (
          <select
            aria-label="Conversation"
            value={conversationIndex}
            onChange={(event) =>
              go({
                conversation: String(event.currentTarget.selectedIndex + 1),
                call: undefined,
                message: undefined,
              })
            }
          >
            {conversations.map(({ historyLength }, index) => (
              <option value={index}>
                Conversation {index + 1} ({counted(historyLength, "message")})
              </option>
            ))}
          </select>
        )}
        <button onClick={toggleTheme}>{theme === "dark" ? "Light" : "Dark"} theme</button>
      </header>
      <main>
        <ul class="notes" aria-label="About these prompts">
          {data.notes.map((note) => (
            <li>{note}</li>
          ))}
          {data.awaitsMeasures && (
            <li role="status">Blind steps, words kept and quotes are still being measured…</li>
          )}
        </ul>
        <Comparison {...{ conversations, conversation, runIndex, address, go }} />
        {run.calls.length === 0 ? (
          <p class="card empty">This conversation has no model call.</p>
        ) : (
          <>
            <Charts
              {...{ runs, theme, runIndex, callIndex }}
              onSelect={(index, call) => go({ engine: names[index], ...callAt(call) })}
            />
            <section class="card" aria-label="The selected call">
              <CallBar {...{ moment, address, go }} />
              <Explorer {...{ moment, source, address, go }} />
            </section>
          </>
        )}
      </main>
      <footer class="muted">
        <kbd>[</kbd> <kbd>]</kbd> previous and next call · <kbd>e</kbd> next engine · <kbd>/</kbd> search ·{" "}
        <kbd>↑</kbd> <kbd>↓</kbd> move in the list · drag on a chart to zoom, double-click to reset
      </footer>
    </>
  );
}
