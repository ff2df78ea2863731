import { z } from "zod";

const textBlock = z.object({ type: z.literal("text"), text: z.string() });
const thinkingBlock = z.object({ type: z.literal("thinking"), thinking: z.string().optional() });
// Arguments are not checked: a call that was cut off has none, and the guard repairs it in the view.
const toolCallBlock = z.object({ type: z.literal("toolCall"), id: z.string(), name: z.string() });
const readBlocks = new Map<string, z.ZodType>([
  ["text", textBlock],
  ["thinking", thinkingBlock],
  ["toolCall", toolCallBlock],
]);

function isContent(value: unknown): boolean {
  return (
    typeof value === "string" ||
    (Array.isArray(value) && value.every((block) => typeof block?.type === "string"))
  );
}

// A union would build an error for the branch that fails, for every message of an import.
const content = z
  .custom<string | { type: string }[]>(
    isContent,
    "expected a string or an array of blocks that each have a type",
  )
  .check(({ value, issues }) => {
    if (typeof value === "string") return;
    value.forEach((block, index) => {
      for (const { path, message } of readBlocks.get(block.type)?.safeParse(block).error?.issues ?? [])
        issues.push({ code: "custom", input: block, path: [index, ...path], message, continue: true });
    });
  });

const envelope = z.object({ id: z.string().min(1).optional(), pinned: z.boolean().optional() });

/** The least that a message needs. Unknown fields and blocks pass. Use it only to check: its output lacks them. */
export const messageSchema: z.ZodType = z.discriminatedUnion(
  "role",
  [
    envelope.extend({ role: z.literal("user"), content }),
    envelope.extend({ role: z.literal("assistant"), content: content.nullable() }),
    envelope.extend({ role: z.literal("toolResult"), toolCallId: z.string(), content }),
    envelope.extend({ role: z.literal("custom"), content }),
    envelope.extend({ role: z.literal("compactionSummary"), summary: z.string() }),
    envelope.extend({ role: z.literal("branchSummary"), summary: z.string() }),
    envelope.extend({ role: z.literal("bashExecution"), command: z.string(), output: z.string() }),
  ],
  {
    error:
      "expected a message whose role is user, assistant, toolResult, custom, compactionSummary, " +
      "branchSummary or bashExecution (system text goes in systemPrompt)",
  },
);

const count = z.number().nonnegative();
const name = z.string().regex(/\S/, "must not be blank");

export const engineInfoSchema: z.ZodType = z.looseObject({
  id: name,
  name,
  ownsCompaction: z.boolean().optional(),
  turnMaintenanceMode: z.enum(["foreground", "background"]).optional(),
  acceptedHostParams: z.array(z.string()).optional(),
  transcriptSemantics: z.looseObject({}).optional(),
  hostRequirements: z
    .record(z.string(), z.looseObject({ requiredCapabilities: z.array(z.string()) }).optional())
    .optional(),
});

/** Check each of its `messages` with `messageSchema`; a host skips those that it handed out itself. */
export const assembleResultSchema: z.ZodType = z.object({
  messages: z.custom(Array.isArray, "expected an array"),
  estimatedTokens: count,
  systemPromptAddition: z.string().optional(),
  promptAuthority: z.enum(["assembled", "preassembly_may_overflow"]).optional(),
  contextProjection: z
    .object({
      mode: z.enum(["per_turn", "thread_bootstrap"]),
      epoch: z.string().optional(),
      fingerprint: z.string().optional(),
    })
    .optional(),
});

const compactResultSchema: z.ZodType = z.object({
  ok: z.boolean(),
  compacted: z.boolean(),
  reason: z.string().optional(),
  result: z
    .looseObject({
      tokensBefore: count,
      tokensAfter: count.optional(),
      summary: z.string().optional(),
      firstKeptEntryId: z.string().optional(),
      sessionId: z.string().min(1).optional(),
      sessionFile: z.string().optional(),
    })
    .optional(),
});

/** The methods of an engine that are about one session. */
export const SESSION_METHODS = [
  "bootstrap",
  "ingest",
  "ingestBatch",
  "assemble",
  "compact",
  "commitTurn",
  "afterTurn",
  "maintain",
] as const;

/** What each method of an engine must answer. A method that is not listed may answer anything. */
export const resultSchemas: Readonly<Record<string, z.ZodType | undefined>> = {
  bootstrap: z.looseObject({ bootstrapped: z.boolean(), importedMessages: count.optional() }),
  ingest: z.object({ ingested: z.boolean() }),
  ingestBatch: z.object({ ingestedCount: count }),
  assemble: assembleResultSchema,
  compact: compactResultSchema,
  commitTurn: z.object({ status: z.enum(["committed", "duplicate"]) }),
  maintain: z.looseObject({ changed: z.boolean(), bytesFreed: z.number(), rewrittenEntries: count }),
  prepareSubagentSpawn: z
    .custom(
      (value) => typeof (value as { rollback?: unknown } | null)?.rollback === "function",
      "expected an object with a rollback function",
    )
    .optional(),
};

/** One line that names each offending key. */
export function describeIssues(error: z.ZodError, root = ""): string {
  return error.issues
    .slice(0, 5)
    .map((issue) => {
      const path = [root, ...issue.path.map(String)].filter(Boolean).join(".");
      return path ? `${path}: ${issue.message}` : issue.message;
    })
    .join("; ");
}
