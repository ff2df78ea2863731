import { z } from "zod";
import type { EngineTool } from "../contract/engine.js";

/** A tool whose arguments are described to the model, and checked, by a zod schema. */
export function defineTool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  run: (args: z.output<Schema>, signal: AbortSignal | undefined) => Promise<string>,
): EngineTool {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, { io: "input" });
  return {
    name,
    description,
    parameters,
    async execute(args, { abortSignal }) {
      // Some providers make a model send null for an argument that it leaves out.
      const given = Object.entries(args).filter(([, value]) => value !== null && value !== "");
      const parsed = schema.safeParse(Object.fromEntries(given));
      if (!parsed.success) throw new TypeError(`${name}: ${z.prettifyError(parsed.error)}`);
      return run(parsed.data, abortSignal);
    },
  };
}
