import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { benchFile } from "../../paths.js";

/** The parts of pi that the benchmark calls. It is not installed when this package is compiled. */
export interface PiSession {
  appendMessage(message: object): string;
  appendCompaction(summary: string, firstKeptEntryId: string, tokensBefore: number): string;
  buildSessionContext(): { messages: object[] };
}

export interface PiSessionModule {
  SessionManager: {
    inMemory(cwd: string): PiSession;
    create(cwd: string, sessionDir: string): PiSession;
    open(file: string): PiSession;
  };
}

export interface PiCompactionModule {
  estimateTokens(message: object): number;
  estimateContextTokens(messages: object[]): { tokens: number };
  shouldCompact(tokens: number, window: number, settings: object): boolean;
}

export const PI_FOLDER = benchFile("pi/node_modules/@earendil-works/pi-coding-agent/");

export function installPi(): void {
  if (existsSync(PI_FOLDER)) return;
  execFileSync("npm", ["install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"], {
    cwd: benchFile("pi/"),
    stdio: "inherit",
  });
}

/** By path, since pi's entry point leaves out `estimateContextTokens`. */
export async function importPi(): Promise<PiSessionModule & PiCompactionModule> {
  const load = <Module>(path: string): Promise<Module> =>
    import(new URL(`dist/core/${path}`, PI_FOLDER).href);
  return {
    ...(await load<PiSessionModule>("session-manager.js")),
    ...(await load<PiCompactionModule>("compaction/compaction.js")),
  };
}
