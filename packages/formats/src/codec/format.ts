import { blocksOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import { type Rules, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { isRecord, recordsOf, type Wire } from "./json.js";
import { applyEdits, type Edit, editsBetween } from "./residue.js";

/** What a converter keeps in `native`. */
export interface Native {
  /** The shape's name and the version of this record, such as `anthropic/1`. */
  format: string;
  edits?: Edit[];
  /** Which of the shape's ways of saying the same thing was used. */
  form?: string;
  /** It shared a provider's message with the one before it. */
  joins?: boolean;
  /** How many reasoning items the reply came with. */
  reasoning?: number;
  /** A digest of what we wrote for the message as it came. */
  intact?: string;
  /** How a shell command ended, for when its output is written anew. */
  outcome?: unknown;
  /** Of a step's first call, which the others may outlast. */
  signature?: string;
  /** Of a later system message: its content lasts, or lasts for one turn, or it has only settings. */
  system?: "lasting" | "turn" | "settings";
  rules?: Rules;
}

type Marks = Omit<Native, "format">;

/** Both directions for one kind of thing. `write` gives nothing for what the shape cannot hold. */
export interface Codec<Ours, Written = Wire> {
  read(wire: Wire): Ours;
  write(ours: Ours): Written;
}

export type BlockCodec = Codec<ContentBlock, Wire | undefined>;

function storedNative(ours: Message | ContentBlock): Wire | undefined {
  return "native" in ours && isRecord(ours.native) ? ours.native : undefined;
}

export function thinkingIn(message: Message): number {
  return blocksOf(message).filter((block) => block.type === "thinking").length;
}

/** Reads and writes the `native` records of one shape, and ignores those of others. */
export class Format {
  constructor(private readonly name: string) {}

  marksOf(ours: Message | ContentBlock): Marks {
    return this.owns(ours) ? (storedNative(ours) as Marks) : {};
  }

  owns(ours: Message | ContentBlock): boolean {
    return storedNative(ours)?.format === this.name;
  }

  isForeign(ours: Message | ContentBlock): boolean {
    return storedNative(ours) !== undefined && !this.owns(ours);
  }

  mark<Ours extends Message | ContentBlock>(ours: Ours, marks: Marks = {}): Ours {
    return { ...ours, native: { ...this.marksOf(ours), format: this.name, ...marks } };
  }

  ruled<Ours extends Message | ContentBlock>(ours: Ours, rules: Rules | undefined): Ours {
    return rules ? this.mark(ours, { rules: { ...rulesOf(ours), ...rules } }) : ours;
  }

  /** Makes a codec exact: whatever `write` would not give back is kept as edits. */
  exact<Ours extends Message | ContentBlock, Written extends Wire | undefined>(
    codec: Codec<Ours, Written>,
  ): Codec<Ours, Written> {
    return {
      read: (wire) => {
        const ours = codec.read(wire);
        const edits = editsBetween(codec.write(ours), wire);
        return edits.length > 0 ? this.mark(ours, { edits }) : ours;
      },
      write: (ours) => {
        const written = codec.write(ours);
        return (written && applyEdits(written, this.marksOf(ours).edits)) as Written;
      },
    };
  }

  /** Notes how much reasoning a reply has, and ties to it the parts that cannot do without. */
  countReasoning(reply: Message): Message {
    const reasoning = thinkingIn(reply);
    if (reasoning === 0) return reply;
    let needs: string[] = [];
    const content = blocksOf(reply).map((block) => {
      const own = rulesOf(block);
      if (block.type === "thinking") needs = own.gives ?? needs;
      // Text and plain calls can be sent without their ids, and so without the reasoning that led to them.
      const isTied = needs.length > 0 && (block.type === "opaque" || own.needs?.length === 0);
      return isTied ? this.ruled(block, { needs: [...(own.needs ?? []), ...needs] }) : block;
    });
    return this.mark({ ...reply, content } as Message, { reasoning });
  }

  lostReasoning(reply: Message): boolean {
    return thinkingIn(reply) < (this.marksOf(reply).reasoning ?? 0);
  }

  /** A later system message, or one of a role that we do not know. Its role comes back as an edit. */
  aside(role: string, content: string | ContentBlock[]): Message {
    const marks: Marks = { form: "aside", ...(role === "system" && { system: "lasting" }) };
    return this.mark<Message>({ role: "custom", customType: role, content }, marks);
  }

  /** A message or an item that has no content to read, and goes back whole. */
  item(kind: string, wire: Wire, rules: Rules | undefined): Message {
    const aside = this.aside(kind, [this.ruled(this.opaque(wire), rules)]);
    return this.mark(aside, { form: "item", ...(kind === "system" && { system: "settings" }) });
  }

  /** What `item` was given. */
  wireOfItem(message: Message): Wire | undefined {
    const [block] = this.marksOf(message).form === "item" ? blocksOf(message) : [];
    return block && "part" in block ? (structuredClone(block.part) as Wire) : undefined;
  }

  /** A part that we keep and price but do not read. */
  opaque(part: Wire, type: "opaque" | "file" | "audio" = "opaque"): ContentBlock {
    return this.mark({ type, part });
  }

  /**
   * An exact codec for parts. One that `read` does not know is kept whole, and a block that
   * `write` does not know becomes a note in its place, unless it is reasoning.
   */
  parts(codec: {
    read(part: Wire): ContentBlock | undefined;
    write(block: ContentBlock): Wire | undefined;
    rules?(part: Wire): Rules | undefined;
  }): BlockCodec {
    return this.exact({
      read: (part) => this.ruled(codec.read(part) ?? this.opaque(part), codec.rules?.(part)),
      write: (block) => {
        if ("part" in block && this.owns(block)) return structuredClone(block.part) as Wire;
        const part = codec.write(block);
        if (part || block.type === "thinking") return part;
        return codec.write({ type: "text", text: `[${block.type} content omitted]` });
      },
    });
  }
}

export function readContent(content: unknown, parts: BlockCodec, place = "content"): string | ContentBlock[] {
  if (typeof content === "string") return content;
  return recordsOf(content ?? [], place).map((part) => parts.read(part));
}

export function writeBlocks(blocks: readonly ContentBlock[], parts: BlockCodec): Wire[] {
  return blocks.map((block) => parts.write(block)).filter((part) => part !== undefined);
}

/** Content that is held as a string is written as one. */
export function writeContent(message: Message, parts: BlockCodec): string | Wire[] {
  if ("content" in message && typeof message.content === "string") return message.content;
  return writeBlocks(blocksOf(message), parts);
}
