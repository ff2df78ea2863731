import type { ContextStore } from "@ctxengine/core";
import { count, counted, dollars } from "../output/format.js";
import { listConversations, type ListedConversation } from "./conversations.js";
import { pageWith } from "./html.js";

const HEADS = ["First request", "Client", "Model", "Folder", "Last used", "Calls", "Cuts", "Cost"];

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The figures include the conversation's subagents and side calls. */
function row(conversation: ListedConversation, kind = ""): string {
  const { id, title, label, model, updatedAt, children } = conversation;
  const total = (field: "calls" | "compactions" | "dollars", format: (value: number) => string): string => {
    const values = [conversation, ...children].flatMap((each) => each[field] ?? []);
    return values.length > 0 ? format(values.reduce((sum, value) => sum + value)) : "–";
  };
  const time = new Date(updatedAt).toISOString();
  const cells = [
    `${kind && `<span class="badge">${escaped(kind)}</span> `}<a href="${escaped(id)}">${escaped(title)}</a>`,
    ...[label?.client, model, label?.folder].map((text = "–") => escaped(text)),
    `<time datetime="${time}">${time.slice(0, 16).replace("T", " ")} UTC</time>`,
    total("calls", count),
    total("compactions", count),
    total("dollars", dollars),
  ];
  return `<div class="row">${cells.map((cell, index) => `<span data-label="${HEADS[index]}">${cell}</span>`).join("")}</div>`;
}

function entry(conversation: ListedConversation): string {
  const { children } = conversation;
  const kinds = ["subagent", "side call"].flatMap((kind) => {
    const { length } = children.filter(({ label }) => label?.kind === kind);
    return length > 0 ? counted(length, kind) : [];
  });
  const rows = children.map((child) => row(child, child.label?.kind)).join("");
  return `<li>${row(conversation)}${rows && `<details><summary>With ${kinds.join(" and ")}</summary>${rows}</details>`}</li>`;
}

/** The page that lists a proxy's conversations. */
export async function renderConversations(store: ContextStore): Promise<string> {
  const conversations = await listConversations(store);
  const heads = `<div class="row muted" aria-hidden="true">${HEADS.map((head) => `<span>${head}</span>`).join("")}</div>`;
  const list =
    conversations.length > 0
      ? `<section class="card conversations">${heads}<ol>${conversations.map(entry).join("")}</ol></section>`
      : `<p class="card empty">None has passed through yet.</p>`;
  return pageWith(
    `<header><div><h1>Conversations</h1><p class="muted">The last used comes first. ` +
      `Costs are the provider's reported usage at list prices.</p></div></header><main>${list}</main>`,
  );
}
