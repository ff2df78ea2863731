import { createHash, randomBytes } from "node:crypto";
import { blocksOf, type Message, type StorageChange } from "@ctxengine/plugin-sdk";
import type { CompactionEntry } from "../store/entries.js";
import { type BlobId, KEYS, type StoredCall, type StoredMessageForm } from "./format.js";

/** Enough for the system prompts, tools and edited messages that can come again. */
const MAX_REMEMBERED_BLOBS = 10_000;

/** What of the log a prompt's messages can refer to. */
export interface LogView {
  checkpoint: CompactionEntry | undefined;
  /** The stored message with this id, if the log's entry holds it as the prompt's engine was given it. */
  find(id: string): { seq: number; message: Message } | undefined;
}

function formOf(message: Message, log: LogView): number | StoredMessageForm {
  // No model reads these three, and they can be larger than the rest.
  const { content, native, details, usage, ...fields } = message as Message & Record<string, unknown>;
  const stored = message.id === undefined ? undefined : log.find(message.id);
  if (stored?.message === message) return stored.seq;
  const { summary, seq } = log.checkpoint ?? {};
  const texts =
    message.synthetic && summary ? blocksOf(message).map((block) => block.type === "text" && block.text) : [];
  const text = texts.includes(false) ? "" : texts.join("\n");
  const at = summary ? text.indexOf(summary) : -1;
  if (at >= 0) {
    const blockLengths = typeof content === "string" ? undefined : texts.map((each) => String(each).length);
    return {
      fields,
      seq,
      aroundSummary: [text.slice(0, at), text.slice(at + summary!.length)],
      blockLengths,
    };
  }
  if (typeof content === "string") return { fields, content };
  const originals = stored ? blocksOf(stored.message) : [];
  const blocks = blocksOf(message).map((block) =>
    originals.includes(block) ? originals.indexOf(block) : block,
  );
  return { fields, seq: stored?.seq, content: blocks };
}

/** Writes one writer's prompts as differences, and each value that the log lacks only once. */
export class CallEncoder {
  /** The blobs that are still to be stored. */
  readonly unwritten: StorageChange[] = [];
  private readonly writer = Date.now().toString(36) + randomBytes(3).toString("hex");
  private count = 0;
  private readonly blobs = new Set<BlobId>();
  private readonly references = new WeakMap<Message, number | BlobId>();
  private before: (number | BlobId)[] = [];
  private system: { text: string; id: BlobId } | undefined;

  nextKey(head: number): string {
    const [seq, count] = [head, ++this.count].map((number) => String(number).padStart(10, "0"));
    return `${KEYS.call}${seq}-${this.writer}-${count}`;
  }

  blob(value: unknown): BlobId {
    const id = createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 16);
    if (this.blobs.size >= MAX_REMEMBERED_BLOBS) this.blobs.clear();
    if (!this.blobs.has(id)) this.unwritten.push({ key: KEYS.blob + id, value });
    this.blobs.add(id);
    return id;
  }

  systemPrompt(text: string): BlobId {
    if (this.system?.text !== text) this.system = { text, id: this.blob(text) };
    return this.system.id;
  }

  difference(messages: readonly Message[], log: LogView): Pick<StoredCall, "keep" | "add"> {
    const references = messages.map((message) => this.referenceTo(message, log));
    let keep = 0;
    while (keep < references.length && references[keep] === this.before[keep]) keep++;
    this.before = references;

    const add: ([number, number] | BlobId)[] = [];
    for (const reference of references.slice(keep)) {
      const last = add.at(-1);
      if (typeof reference === "string") add.push(reference);
      else if (Array.isArray(last) && last[1] === reference - 1) last[1] = reference;
      else add.push([reference, reference]);
    }
    return { keep, add };
  }

  private referenceTo(message: Message, log: LogView): number | BlobId {
    let reference = this.references.get(message);
    if (reference === undefined) {
      const form = formOf(message, log);
      reference = typeof form === "number" ? form : this.blob(form);
      this.references.set(message, reference);
    }
    return reference;
  }
}
