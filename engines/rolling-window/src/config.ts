import { z } from "zod";

export const configSchema = z.strictObject({
  keepShare: z
    .number()
    .min(0.1)
    .max(0.9)
    .default(0.5)
    .describe("The share of the budget that an eviction keeps. Less means fewer cache misses."),
  stubToolOutput: z
    .boolean()
    .default(false)
    .describe("Replace old tool output with a one-line stub before any conversation is dropped."),
});

export type Settings = z.output<typeof configSchema>;
export type RollingWindowConfig = z.input<typeof configSchema>;
