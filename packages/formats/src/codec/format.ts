import { blocksOf, type ContentBlock, type Message } from "@ctxengine/plugin-sdk";
import { type Rules, rulesOf } from "@ctxengine/plugin-sdk/internal";
import { applyEdits, type Edit, editsBetween } from "./edits.js";
import { isRecord, recordsOf, type Wire } from "./json.js";

/** What a converter keeps in `native`, to write a message or a block back as it came. These fields are stored. */
export interface Native {
  /** The format's name and the version of this record, such as `anthropic/1`. */
  format: string;
  edits?: Edit[];
  /** Which variant was used, where the format has several for one thing, such as a string or a list of parts. */
  form?: string;
  /** It shared a provider's message with the one before it. */
  joins?: boolean;
  /** How many reasoning items the reply came with. */
  reasoning?: number;
  /** A hash of the content as it was read, to detect an edit. */
  intact?: string;
  /** How a shell command ended, for when its output is written anew. */
  outcome?: unknown;
  /** Gemini's signature of a reply's first call, which moves to the next call if that one is dropped. */
  signature?: string;
  /**
   * For a system message in mid-conversation: whether its text holds from then on or for one turn, or it has only
   * settings.
   */
  system?: "lasting" | "turn" | "settings";
  rules?: Rules;
}

type NativeFields = Omit<Native, "format">;

/** Converts a message or a block in both directions. `write` returns undefined for what the format cannot hold. */
export interface Codec<Ours, Written = Wire> {
  read(wire: Wire): Ours;
  write(ours: Ours): Written;
}

export type BlockCodec = Codec<ContentBlock, Wire | undefined>;

const NO_FIELDS: NativeFields = Object.freeze({});

function storedNative(ours: Message | ContentBlock): Wire | undefined {
  const { native } = ours as { native?: unknown };
  return isRecord(native) ? native : undefined;
}

export function thinkingIn(message: Message): number {
  return blocksOf(message).filter((block) => block.type === "thinking").length;
}

/** Reads and writes the `native` records of one wire format, and ignores those of others. */
export class Format {
  constructor(private readonly name: string) {}

  nativeOf(ours: Message | ContentBlock): NativeFields {
    return this.owns(ours) ? (storedNative(ours) as NativeFields) : NO_FIELDS;
  }

  owns(ours: Message | ContentBlock): boolean {
    return storedNative(ours)?.format === this.name;
  }

  isForeign(ours: Message | ContentBlock): boolean {
    return storedNative(ours) !== undefined && !this.owns(ours);
  }

  withNative<Ours extends Message | ContentBlock>(ours: Ours, fields: NativeFields = {}): Ours {
    return { ...ours, native: { ...this.nativeOf(ours), format: this.name, ...fields } };
  }

  withRules<Ours extends Message | ContentBlock>(ours: Ours, rules: Rules | undefined): Ours {
    return rules ? this.withNative(ours, { rules: { ...rulesOf(ours), ...rules } }) : ours;
  }

  /** Makes a codec lossless: whatever `write` would not reproduce is stored as edits. */
  lossless<Ours extends Message | ContentBlock, Written extends Wire | undefined>(
    codec: Codec<Ours, Written>,
  ): Codec<Ours, Written> {
    return {
      read: (wire) => {
        const ours = codec.read(wire);
        const edits = editsBetween(codec.write(ours), wire);
        return edits.length > 0 ? this.withNative(ours, { edits }) : ours;
      },
      write: (ours) => {
        const written = codec.write(ours);
        return (written && applyEdits(written, this.nativeOf(ours).edits)) as Written;
      },
    };
  }

  /** Records how many reasoning items a reply has, and makes each block that is invalid without them depend on them. */
  linkReasoning(reply: Message): Message {
    const reasoning = thinkingIn(reply);
    if (reasoning === 0) return reply;
    let needs: string[] = [];
    const content = blocksOf(reply).map((block) => {
      const own = rulesOf(block);
      if (block.type === "thinking") needs = own.gives ?? needs;
      // Text and plain calls can be sent without their ids, and so without the reasoning that led to them.
      const isTied = needs.length > 0 && (block.type === "opaque" || own.needs?.length === 0);
      return isTied ? this.withRules(block, { needs: [...(own.needs ?? []), ...needs] }) : block;
    });
    return this.withNative({ ...reply, content } as Message, { reasoning });
  }

  lostReasoning(reply: Message): boolean {
    return thinkingIn(reply) < (this.nativeOf(reply).reasoning ?? 0);
  }

  /** A system message in mid-conversation, or one with an unknown role. An edit restores the role. */
  customMessage(role: string, content: string | ContentBlock[]): Message {
    const fields: NativeFields = { form: "aside", ...(role === "system" && { system: "lasting" }) };
    return this.withNative<Message>({ role: "custom", customType: role, content }, fields);
  }

  /** A message with no content that we can read. It is written back unchanged. */
  opaqueMessage(kind: string, wire: Wire, rules: Rules | undefined): Message {
    const message = this.customMessage(kind, [this.withRules(this.opaque(wire), rules)]);
    return this.withNative(message, { form: "item", ...(kind === "system" && { system: "settings" }) });
  }

  /** The original of an `opaqueMessage`, or undefined for any other message. */
  unwrapOpaque(message: Message): Wire | undefined {
    const [block] = this.nativeOf(message).form === "item" ? blocksOf(message) : [];
    return block && "part" in block ? (structuredClone(block.part) as Wire) : undefined;
  }

  /** A part that is kept and counted, but not interpreted. */
  opaque(part: Wire, type: "opaque" | "file" | "audio" = "opaque"): ContentBlock {
    return this.withNative({ type, part });
  }

  /**
   * A lossless codec for content parts. A part that `read` does not know becomes an opaque block. A block that `write`
   * does not know becomes a placeholder text, or is dropped if it is reasoning.
   */
  parts(codec: {
    read(part: Wire): ContentBlock | undefined;
    write(block: ContentBlock): Wire | undefined;
    rules?(part: Wire): Rules | undefined;
  }): BlockCodec {
    return this.lossless({
      read: (part) => this.withRules(codec.read(part) ?? this.opaque(part), codec.rules?.(part)),
      write: (block) => {
        if ("part" in block && this.owns(block)) return structuredClone(block.part) as Wire;
        const part = codec.write(block);
        if (part || block.type === "thinking") return part;
        return codec.write({ type: "text", text: `[${block.type} content omitted]` });
      },
    });
  }
}

export function readContent(content: unknown, parts: BlockCodec, label = "content"): string | ContentBlock[] {
  if (typeof content === "string") return content;
  return recordsOf(content ?? [], label).map((part) => parts.read(part));
}

export function writeBlocks(blocks: readonly ContentBlock[], parts: BlockCodec): Wire[] {
  return blocks.map((block) => parts.write(block)).filter((part) => part !== undefined);
}

/** Content that is held as a string is written as one. */
export function writeContent(message: Message, parts: BlockCodec): string | Wire[] {
  if ("content" in message && typeof message.content === "string") return message.content;
  return writeBlocks(blocksOf(message), parts);
}
