// The sample's bulky tool output: logs, query results and test reports.

const PROVIDERS = ["cardline", "konbini-pay", "sepa-direct"];
const NAMES = ["佐藤 美咲", "Amara Okafor", "王小明", "Jonas Weiß", "김서연", "Lucía Ortega", "高橋 蓮"];

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const pick = (items: string[], index: number): string => items[index % items.length]!;
/** Spreads consecutive numbers over a range, the same on every run. */
const scatter = (index: number, range: number): number => ((index + 1) * 7919 + index * index * 31) % range;
const clock = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 19);

export function workerLog(lines: number): string {
  return times(lines, (index) => {
    const head = `2026-03-07T${clock(7200 + index * 3)}Z worker-${1 + (index % 4)}`;
    const invoice = `invoice=inv_${41000 + scatter(index, 900)}`;
    const provider = `provider=${pick(PROVIDERS, scatter(index, 11))}`;
    if (index % 37 === 20)
      return `${head} WARN charge timed out after 8000ms ${invoice} ${provider}, will retry`;
    if (index % 53 === 9) return `${head} WARN lease expired while job was running ${invoice}`;
    return `${head} INFO charge captured ${invoice} ${provider} took=${180 + scatter(index, 2400)}ms`;
  });
}

export function duplicateCharges(rows: number): string {
  const body = times(rows, (index) => {
    const yen = index % 3 === 0;
    const amount = yen ? `${1200 + scatter(index, 40) * 100} JPY` : `${19 + scatter(index, 80)}.00 EUR`;
    return `inv_${41000 + scatter(index, 900)} | ${pick(NAMES, index)} | ${amount} | 2 | ${8 + (index % 3)} s`;
  });
  return `invoice | customer | amount | charges | gap\n${body}\n(${rows} rows)`;
}

export function refunds(rows: number, verb: string): string {
  const body = times(rows, (index) => {
    const charge = `ch_${(0x5a3000 + scatter(index, 60000)).toString(16)}`;
    return `${verb} ${charge} for inv_${41000 + scatter(index, 900)} (${pick(NAMES, index)})`;
  });
  return `${body}\n${rows} charges, 0 errors`;
}

const SUITES = `charge capture refund invoice-totals tax-eu tax-jp rounding receipt webhook-signature
  webhook-order queue-lease queue-retry dunning proration credit-note`.split(/\s+/);

export function testReport(failure?: string): string {
  const counts = SUITES.map((_, index) => 3 + scatter(index, 14));
  const body = SUITES.map(
    (suite, index) => ` ✓ test/${suite}.test.ts (${counts[index]} tests) ${12 + scatter(index, 700)}ms`,
  ).join("\n");
  const passed = `${counts.reduce((sum, count) => sum + count)} passed`;
  return failure ? `${body}\n FAIL ${failure}\n\nTests: 1 failed, ${passed}` : `${body}\n\nTests: ${passed}`;
}

export function canaryMetrics(minutes: number): string {
  const body = times(
    minutes,
    (index) =>
      `${clock(50400 + index * 60)}  ${40 + scatter(index, 25)}  ${index % 7 === 3 ? 1 : 0}  0  ${610 + scatter(index, 300)}`,
  );
  return `minute  charges  retries  duplicates  p95_ms\n${body}`;
}
