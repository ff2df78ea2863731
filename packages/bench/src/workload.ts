import type { PromptMessage, ToolCallBlock } from "@ctxengine/plugin-sdk";

export type Language = "en" | "ja";

export interface Workload {
  /** A request, a reply with one to three tool calls, their results, and the answer. */
  turn(): PromptMessage[];
  prose(sentences: number): string;
}

/** A sentence with a slot gets a number from 2 to 999 in it. */
const PHRASES: Record<Language, { gap: string; sentences: string[] }> = {
  en: {
    gap: " ",
    sentences: [
      "Our delivery van broke down near exit {n} and the driver left.",
      "Find out whether invoice {n} was approved during the holidays.",
      "There are {n} parcels that never arrived at the north depot.",
      "The manager wants to hold the discount at {n} while the contract is open.",
      "One supplier reports that a refund needs {n} hours to reach a bank.",
      "How does that differ from the estimate in draft {n}?",
      "None of the receipts mention a deposit, so I am opening the ledger now.",
      "This shipment was inspected on Monday and is still held at customs.",
      "When the shelf holds fewer than {n} boxes, the shop must order more.",
      "Good, those totals agree with the ones from our accountant.",
    ],
  },
  ja: {
    gap: "",
    sentences: [
      "トラックが{n}番出口の近くで故障してしまい、今もそこにあります。",
      "請求書{n}が連休の間に承認されたのか調べてください。",
      "センターにまだ届いていない商品が{n}個残っているようです。",
      "契約が続いている間は価格を{n}円にしておきたいと部長が話しています。",
      "メーカーの話では、返金が銀行のアカウントに入るまでに{n}時間ほど必要とのことです。",
      "それは草案{n}の見積もりとどう違いますか。",
      "どのレシートにも前金の情報がないため、これから台帳を開きます。",
      "この商品は月曜にチェックを受けましたが、今も許可を待っている状態です。",
      "棚の在庫が{n}箱を下回ったときは、システムが追加で発注しなければなりません。",
      "よかったです。その合計は経理部から届いたものと同じでした。",
    ],
  },
};

/** Most tool results are short and a few are long. */
const RESULT_SIZES = [
  { share: 70, sentences: [1, 8] },
  { share: 25, sentences: [9, 35] },
  { share: 5, sentences: [36, 100] },
] as const;
const SIZE_BY_PERCENTILE = RESULT_SIZES.flatMap(({ share, sentences }) => repeat(share, () => sentences));
const RECORDS_PER_SENTENCE = 0.6;

function repeat<Item>(times: number, make: () => Item): Item[] {
  return Array.from({ length: times }, make);
}

/** Whole numbers from `min` to `max`, both included: a counter passed through MurmurHash3's finalizer. */
export function seededIntegers(seed: number): (min: number, max: number) => number {
  let counter = Math.imul(seed, 0x2c1b3c6d);
  return (min, max) => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return min + (((bits ^ (bits >>> 16)) >>> 0) % (max - min + 1));
  };
}

/**
 * An endless, seeded conversation of an agent with one tool. An English turn has about 550 tokens.
 * `ownSentence` replaces the language's ten patterns.
 */
export function standardWorkload(language: Language = "en", seed = 42, ownSentence?: () => string): Workload {
  const between = seededIntegers(seed);
  const pick = <Item>(items: readonly Item[]): Item => items[between(0, items.length - 1)]!;
  const { gap, sentences } = PHRASES[language];
  let callsMade = 0;

  const sentence = ownSentence ?? ((): string => pick(sentences).replace("{n}", String(between(2, 999))));
  const prose = (count: number): string => repeat(count, sentence).join(gap);
  const record = (): object => ({ id: between(10_000, 100_000), ok: between(1, 5) > 1, note: sentence() });

  function toolCall(): ToolCallBlock {
    return { type: "toolCall", id: `call_${++callsMade}`, name: "lookup", arguments: { query: sentence() } };
  }

  function resultOf({ id, name }: ToolCallBlock): PromptMessage {
    const [min, max] = pick(SIZE_BY_PERCENTILE);
    const size = between(min, max);
    const text = between(0, 1)
      ? prose(size)
      : JSON.stringify(repeat(Math.ceil(size * RECORDS_PER_SENTENCE), record));
    return { role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text }] };
  }

  function turn(): PromptMessage[] {
    const calls = repeat(between(1, 3), toolCall);
    return [
      { role: "user", content: prose(between(1, 4)) },
      { role: "assistant", content: [{ type: "text", text: sentence() }, ...calls] },
      ...calls.map(resultOf),
      { role: "assistant", content: [{ type: "text", text: prose(between(2, 8)) }] },
    ];
  }

  return { turn, prose };
}

/** What a provider reads of a message: its text, and the name and arguments of each call. */
export function billedText({ content }: PromptMessage): string {
  if (typeof content === "string") return content;
  let text = "";
  for (const block of content) {
    if (block.type === "text") text += block.text;
    if (block.type === "toolCall") text += block.name + JSON.stringify(block.arguments);
  }
  return text;
}
