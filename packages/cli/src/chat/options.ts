import type { Endpoint } from "../host/model-flags.js";

export interface ChatOptions extends Endpoint {
  window: number;
  maxOutput?: number;
  engine?: string;
  config?: string;
  session: string;
  store: string;
  system?: string;
  files?: string;
}

export function outputTokensOf({ maxOutput, window }: ChatOptions): number {
  return maxOutput ?? Math.min(4_096, Math.ceil(window / 4));
}
