import type { Totals } from "@ctxengine/proxy";
import { count, counted, dollars, percent } from "../output/format.js";

export function describeTotals(totals: Totals): string {
  const { requests, cuts, sent, billed, cached, output } = totals;
  const work = `ctxengine: ${counted(requests, "request")}, ${counted(cuts, "cut")}`;
  if (billed === 0) return `${work}, ${count(sent)} tokens sent. The provider reported no usage.`;
  const usage = `${count(billed)} tokens in, ${percent(cached, billed)} from its cache, and ${count(output)} out`;
  return `${work}. The provider reported ${usage}${describeMoney(totals)}.`;
}

function describeMoney({ dollars: paid, dollarsAlone }: Totals): string {
  if (paid === 0) return "";
  const listed = `: ${dollars(paid)} at list prices`;
  if (paid === dollarsAlone) return `${listed}, as without ctxengine`;
  return `${listed}, about ${percent(paid, dollarsAlone)} of the ${dollars(dollarsAlone)} that the agent alone would have cost`;
}
