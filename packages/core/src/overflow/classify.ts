export interface ProviderErrorClass {
  kind: "overflow" | "output_cap" | "rate_limit" | "quota" | "media" | "other";
  /** The window, or the output cap, that the provider states. */
  limit?: number;
  /** The input size that it states, without the requested output where it tells the two apart. */
  used?: number;
}

/** Answers `undefined` to leave the error to the next rule. */
export type ProviderErrorRule = (error: unknown) => ProviderErrorClass | undefined;
