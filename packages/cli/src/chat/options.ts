export interface ChatOptions {
  url: string;
  model: string;
  api?: "openai" | "anthropic";
  keyEnv?: string;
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
