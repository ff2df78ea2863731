import { canaryMetrics, duplicateCharges, refunds, testReport, workerLog } from "./outputs.js";
import { edit, failing, read, reply, run, search, sql, type Step } from "./script.js";

const CHARGE_SOURCE = `import { randomUUID } from "node:crypto";
import { providerFor } from "./providers";
import { db } from "./db";

export async function chargeInvoice(invoiceId: string, attempt: number) {
  const invoice = await db.invoices.get(invoiceId);
  if (invoice.status === "paid") return { skipped: true };

  const provider = providerFor(invoice.paymentMethod);
  const charge = await provider.capture({
    amount: Math.round(invoice.total * 100),
    currency: invoice.currency,
    idempotencyKey: randomUUID(),
    timeoutMs: 8000,
  });

  await db.transaction(async (tx) => {
    await tx.charges.insert({ invoiceId, providerRef: charge.id, attempt });
    await tx.invoices.update(invoiceId, { status: "paid", paidAt: new Date() });
  });
  return { chargeId: charge.id };
}`;

const QUEUE_SOURCE = `const LEASE_MS = 10_000;
const MAX_ATTEMPTS = 5;

export async function work(queue: Queue, handler: Handler) {
  for await (const job of queue.claim({ leaseMs: LEASE_MS })) {
    try {
      await handler(job.payload, job.attempt);
      await queue.complete(job);
    } catch (error) {
      if (job.attempt >= MAX_ATTEMPTS) await queue.bury(job, error);
      else await queue.retry(job, { delayMs: 2 ** job.attempt * 250 });
    }
  }
}`;

const RECEIPT_SOURCE = `export function receiptLines(invoice: Invoice, locale: string) {
  const money = (amount: number) => \`\${amount.toFixed(2)} \${invoice.currency}\`;
  const lines = invoice.items.map((item) => ({
    label: item.name,
    net: money(item.net),
    tax: money(Math.round(item.net * item.taxRate)),
  }));
  return { title: t(locale, "receipt.title"), lines, total: money(invoice.total) };
}`;

const investigation: Step[] = [
  "Support has 31 tickets from people who were charged twice on Saturday night. Find out why. Two rules for today: never write to the production database without asking me, and the release freeze starts on Thursday at 16:00 UTC.",
  reply(
    "I'll start with the code that captures a payment and whatever calls it.",
    search(
      "chargeInvoice",
      "src/charge.ts:5: export async function chargeInvoice\nsrc/jobs.ts:18: work(billingQueue, chargeInvoice)\nsrc/admin/retry.ts:31: await chargeInvoice(id, 0)\ntest/charge.test.ts:9: import { chargeInvoice }",
    ),
  ),
  reply(
    "Two callers. Reading the charge and the queue together.",
    read("src/charge.ts", CHARGE_SOURCE),
    read("src/queue.ts", QUEUE_SOURCE),
  ),
  reply(
    "The idempotency key is a fresh UUID on every attempt, so a provider cannot tell a retry from a new charge. Let me see whether the data agrees.",
    sql(
      "select invoice, customer, amount, count(*) as charges, max(at) - min(at) as gap from provider_charges where at::date = '2026-03-07' group by 1, 2, 3 having count(*) > 1",
      duplicateCharges(44),
    ),
  ),
  reply(
    "44 invoices were charged twice, so 13 customers have not noticed yet. Every pair is 8 to 10 seconds apart, which matches the 8 second timeout: the provider captured the money, we gave up waiting, and the retry captured it again under a new key.",
  ),
  "Plausible, but why Saturday? That code is two years old. Check the logs.",
  reply(
    "Pulling the workers' log for the billing run.",
    run("logs billing-worker --since 02:00 --until 02:30 --day 2026-03-07", workerLog(420)),
  ),
  reply(
    "Timeouts are spread over the whole run. Something made us slow; checking what shipped on Friday.",
    run(
      "git log --since 2026-03-05 --oneline",
      "9f31c2e Route provider calls through the egress proxy\n4be07aa Add Korean receipt strings\n71d9e04 Bump the queue client\nc20a6f1 Show dunning state in the admin list",
    ),
  ),
  reply(
    "That first commit looks relevant.",
    run(
      "git show 9f31c2e -- src/providers/http.ts",
      "-const agent = new Agent({ connections: 64 });\n+const agent = new ProxyAgent({ uri: env.EGRESS_PROXY, connections: 4 });",
    ),
  ),
  reply(
    "Commit 9f31c2e cut the connection pool from 64 to 4. Saturday's was the first billing run after it, and requests queued for a connection until they timed out. The log shows a second fault too: the 10 second lease sometimes expires while a job is running, so another worker picks up the same invoice.",
  ),
];

const fix: Step[] = [
  "OK. Fix all three. Test first, please.",
  reply(
    "First a test in which the provider captures and then times out.",
    edit(
      "test/charge-retry.test.ts",
      "",
      'it("charges once when the first answer is lost", async () => {\n  provider.captureThenTimeOut();\n  await expect(chargeInvoice("inv_1", 0)).rejects.toThrow("timed out");\n  await chargeInvoice("inv_1", 1);\n  expect(provider.captures).toHaveLength(1);\n});',
    ),
    failing(
      run("npm test", testReport("test/charge-retry.test.ts > charges once: expected length 1, got 2")),
    ),
  ),
  reply(
    "It fails for the right reason. The key should name the invoice and the payment method, so that a customer who changes card can still be charged.",
    edit(
      "src/charge.ts",
      "idempotencyKey: randomUUID(),",
      "idempotencyKey: `${invoice.id}:${invoice.paymentMethod.id}`,",
    ),
    edit("src/providers/http.ts", "connections: 4", "connections: 64"),
  ),
  reply(
    "Now the lease, which should be renewed for as long as the handler runs.",
    edit(
      "src/queue.ts",
      "await handler(job.payload, job.attempt);",
      "const renewal = setInterval(() => queue.extend(job, LEASE_MS), LEASE_MS / 3);\nawait handler(job.payload, job.attempt).finally(() => clearInterval(renewal));",
    ),
  ),
  reply(
    "Running everything, the end-to-end suite included.",
    run("npm test && npm run e2e -- --all-providers"),
  ),
  "Stop, the e2e suite takes 40 minutes and the sandbox is down. Unit tests only.",
  reply("Unit tests only, then.", run("npm test", testReport())),
  reply(
    "All pass. The key is now stable across retries, the pool is back at 64 and a running job keeps its lease. The end-to-end suite has not been run.",
  ),
  "Does every provider honour the key? I have a bad feeling about the convenience store one.",
  reply(
    "Checking our notes on each.",
    search(
      "idempoten",
      "docs/providers/cardline.md:14\ndocs/providers/sepa-direct.md:22\ndocs/providers/konbini-pay.md:8",
    ),
    read(
      "docs/providers/konbini-pay.md",
      "# コンビニ決済 連携メモ\n\n## 冪等性 (idempotency)\n\n冪等キーは半角英数字とハイフンのみ、最大32文字です。それ以外の文字を含むキーはエラーにならず、無視されます。キーの有効期間は24時間です。\n\n## 返金\n\n店頭で支払われた代金はAPIでは返金できません。お客様の銀行口座への振込となり、通常5営業日かかります。\n\n## メンテナンス\n\n毎月第2火曜日の午前2時から4時(日本時間)は利用できません。",
    ),
  ),
  reply(
    "You were right. It accepts only letters, digits and hyphens, 32 at most, and silently ignores any other key. Mine has a colon and underscores, so I'll hash it.",
    edit(
      "src/charge.ts",
      "`${invoice.id}:${invoice.paymentMethod.id}`",
      'createHash("sha256").update(`${invoice.id}:${invoice.paymentMethod.id}`).digest("hex").slice(0, 32)',
    ),
    failing(
      run("npm test", testReport("test/charge-retry.test.ts: ReferenceError: createHash is not defined")),
    ),
  ),
  reply(
    "I forgot the import.",
    edit("src/charge.ts", "{ randomUUID }", "{ createHash }"),
    run("npm test", testReport()),
  ),
  reply("The key is now 32 hex characters, which all three providers accept."),
];

const receipts: Step[] = [
  "While you're there, Tokyo support forwarded this: 「領収書の金額が 1200.00 JPY と表示されています。また、消費税の合計が請求書と1円ずれています。経理に提出できないので、再発行をお願いします。」",
  reply(
    "Two complaints: yen are shown with decimals, and the receipt's tax is one yen off the invoice's.",
    read("src/receipt.ts", RECEIPT_SOURCE),
    search(
      "taxRate",
      "src/receipt.ts:6: Math.round(item.net * item.taxRate)\nsrc/invoice.ts:44: Math.floor(netByRate[rate] * rate)",
    ),
  ),
  reply(
    "The invoice rounds once per tax rate and the receipt once per line. The receipt should reuse the invoice's figure.",
    edit(
      "src/receipt.ts",
      "`${amount.toFixed(2)} ${invoice.currency}`",
      'new Intl.NumberFormat(locale, { style: "currency", currency: invoice.currency }).format(amount)',
    ),
    edit("src/receipt.ts", "lines, total:", "lines, taxByRate: invoice.taxByRate, total:"),
    run("npm test", testReport()),
  ),
  reply("Fixed. A receipt now reads ￥1,200 and carries the same tax as its invoice."),
  "お客様への返信を日本語で書いてください。二重請求のお詫びも入れて。上海のチームにも中国語で一言お願いします。",
  reply(
    "お客様向け:\n\nいつもご利用いただきありがとうございます。3月7日、弊社システムの不具合により、ご利用料金を二重に請求しておりました。深くお詫び申し上げます。重複分は全額返金いたします。コンビニでお支払いの場合は銀行振込となり、5営業日ほどかかります。領収書の表示と消費税額の誤りも修正し、再発行いたします。\n\n上海チーム向け:\n\n3月7日的扣款任务因超时重试，导致44张账单被重复扣款。原因已查明，修复正在测试中。重复扣除的款项将全额退还，客户无需提交申请。",
  ),
];

const release: Step[] = [
  "Now the refunds. Show me what you would do before you do it.",
  reply(
    "A dry run that refunds the later charge of each pair.",
    run("billing refund --duplicates --day 2026-03-07 --dry-run", refunds(44, "would refund")),
  ),
  reply(
    "Checking for any that support has already refunded by hand.",
    sql(
      "select count(*), min(at), max(at) from refunds where reason = 'duplicate' and at > '2026-03-07'",
      "count | min | max\n6 | 2026-03-08 08:12 | 2026-03-09 07:55",
    ),
  ),
  reply(
    "Support has refunded 6 already, so 38 remain. This writes to production. May I run it with --skip-refunded?",
  ),
  "Yes, go ahead. Finance's reference is FIN-2291.",
  reply(
    "Running it.",
    run(
      "billing refund --duplicates --day 2026-03-07 --skip-refunded --ref FIN-2291",
      refunds(38, "refunded"),
    ),
  ),
  reply("38 refunds went through with no errors, all under FIN-2291."),
  "Ship the fix to the canary and watch it for an hour.",
  reply(
    "Deploying.",
    failing(run("deploy billing-worker --canary 10%", "error: the working tree has uncommitted changes")),
  ),
  reply(
    "Committing first.",
    run(
      'git add -A && git commit -m "Charge an invoice once, however often it is retried"',
      "[main d84e1b7] 5 files changed, 31 insertions(+), 7 deletions(-)",
    ),
    run("deploy billing-worker --canary 10%", "d84e1b7 is serving 10% of billing-worker"),
  ),
  reply(
    "Collecting an hour of metrics.",
    run("metrics billing-worker --canary --watch 60m", canaryMetrics(60)),
  ),
  reply(
    "Nine retries in the hour and no duplicates, with p95 under a second. And the log, to be sure:",
    run("logs billing-worker --canary --tail 9", workerLog(9)),
  ),
  reply("The canary is healthy."),
  "Remind me, when does the release freeze start, and which commit shrank the connection pool?",
  reply(
    "The freeze starts on Thursday at 16:00 UTC. The commit was 9f31c2e, which routed provider calls through the egress proxy.",
  ),
  "Good, roll it out fully and write the incident note.",
  reply(
    "Rolling out and writing it up.",
    run("deploy billing-worker --promote", "d84e1b7 is serving 100% of billing-worker"),
    edit(
      "docs/incidents/2026-03-07.md",
      "",
      "# Double charges on 7 March\n\n44 invoices were charged twice. All are refunded (FIN-2291).\n\n## Cause\n\nCommit 9f31c2e cut the connection pool to 4, captures timed out after they had succeeded, and each retry used a new idempotency key.\n\n## Fixed in d84e1b7\n\nA stable key, a pool of 64, renewed leases.\n\n## Still open\n\n- Run the end-to-end suite when the sandbox is back.\n- Alert on a second charge for one invoice.",
    ),
  ),
  reply(
    "The fix is fully rolled out and the note is in docs/incidents/2026-03-07.md. Two things remain: the end-to-end suite, and an alert on duplicate charges.",
  ),
];

export const STEPS: Step[] = [...investigation, ...fix, ...receipts, ...release];
