import { type BilledTokens, billedPrompt, costOf, type Prices } from "@ctxengine/plugin-sdk/cost";
import type { ComponentChildren, JSX } from "preact";
import type { Call, ConversationData } from "../../src/inspector/data.js";
import type { Address, Go } from "./address.js";
import { isRecorded } from "./legend.js";

export const NO_TOKENS: BilledTokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const ASSUMED: Prices = { input: 3, cacheWrite: 3.75, cacheRead: 0.3, output: 15 };
const FIELDS = [
  { key: "cacheWrite", label: "Uncached input" },
  { key: "cacheRead", label: "Cache read" },
  { key: "output", label: "Output" },
] as const;

const hasOwnPrices = (address: Address): boolean => FIELDS.some(({ key }) => address[key] !== undefined);

function listedPrices({ prices }: ConversationData, model: string | undefined): Prices | undefined {
  return prices.find(([name]) => name === model)?.[1];
}

/** The reader's prices, else the model's. One that is no price is NaN, and so is every cost made of it. */
export function pricesFor(
  conversation: ConversationData,
  address: Address,
  model = conversation.model,
): Prices {
  const listed = listedPrices(conversation, model) ?? ASSUMED;
  if (!hasOwnPrices(address)) return listed;
  const [cacheWrite, cacheRead, output] = FIELDS.map(({ key }) => {
    const price = Number.parseFloat(address[key] ?? String(listed[key]));
    return price >= 0 && price < Infinity ? price : NaN;
  }) as [number, number, number];
  return { input: cacheWrite, cacheWrite, cacheRead, output };
}

/** What the provider reported, or for a call that was never made, what it would have. */
export function billedTokensOf({ recorded, tokens, reusedTokens }: Call): BilledTokens {
  return recorded ? (recorded.usage ?? NO_TOKENS) : billedPrompt(tokens, reusedTokens);
}

export function costOfCall(
  call: Call,
  conversation: ConversationData,
  address: Address,
  tokens = billedTokensOf(call),
): number {
  return costOf(tokens, pricesFor(conversation, address, call.recorded?.model));
}

function originOf(conversation: ConversationData, address: Address): string {
  const { model } = conversation;
  if (hasOwnPrices(address)) return "Your prices.";
  if (listedPrices(conversation, model)) return `The list prices of ${model}.`;
  return `Assumed prices: ${model ? `those of ${model} are not known` : "no model is named"}.`;
}

interface Props {
  conversation: ConversationData;
  address: Address;
  go: Go;
  children: ComponentChildren;
}

export function PriceFields({ conversation, address, go, children }: Props): JSX.Element {
  const prices = pricesFor(conversation, address);
  return (
    <fieldset>
      <legend>Dollars per million tokens</legend>
      {FIELDS.map(({ key, label }) => (
        <label>
          {label}
          <input
            type="number"
            min="0"
            step="any"
            value={address[key] ?? prices[key]}
            aria-invalid={Number.isNaN(prices[key])}
            onInput={(event) => go({ [key]: event.currentTarget.value }, "step")}
          />
        </label>
      ))}
      {Object.values(prices).some(Number.isNaN) && (
        <p role="alert" class="fallback">
          A price must be a number, and not below 0.
        </p>
      )}
      <p class="muted">
        {originOf(conversation, address)}{" "}
        {isRecorded(conversation.runs[0]!.calls)
          ? "The tokens are those that the provider reported"
          : "The cache never expires"}
        , and summaries are not priced.
      </p>
      {children}
    </fieldset>
  );
}
