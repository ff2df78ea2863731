import type { Totals } from "@ctxengine/proxy";
import { count, counted, percent } from "../format.js";

export function describeTotals({ requests, sent, spared, billed, cached }: Totals): string {
  const cache = billed > 0 ? `${percent(cached, billed)} read from the provider's cache` : "no cache figures";
  return `ctxengine: ${counted(requests, "request")}, ${count(sent)} tokens sent, about ${count(spared)} spared, ${cache}`;
}
