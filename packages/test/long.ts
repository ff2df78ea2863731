/** Adds the runs for which CI has no time. */
export const LONG = process.env.CTXENGINE_LONG === "1";
