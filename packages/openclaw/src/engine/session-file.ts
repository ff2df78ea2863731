import { randomUUID } from "node:crypto";
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { AgentMessage, HostServices, LoggedMessage } from "@ctxengine/plugin-sdk";
import type { Folders } from "../instance/folders.js";
import { readPages, timeOf } from "./messages.js";
import { plainId } from "./session-ids.js";

/** The version of the files that OpenClaw 2026.6 writes. */
const TRANSCRIPT_VERSION = 3;

export function sessionFileOf({ agentDir }: Folders, sessionKey: string): string {
  return join(agentDir, "sessions", `${plainId(sessionKey)}.jsonl`);
}

/** A copy of the session's current branch in OpenClaw's JSONL, for plugins that read their `sessionFile`. */
export class SessionFile {
  readonly path: string;
  /** The last message before the current turn, as of the last update. */
  settledSeq = 0;
  readonly #cwd: string;
  #writtenSeq = 0;
  #parentId: string | null = null;
  #compaction: AgentMessage | undefined;
  #revision: number | undefined;

  constructor(folders: Folders, sessionKey: string) {
    this.path = sessionFileOf(folders, sessionKey);
    this.#cwd = folders.workspaceDir;
  }

  /** Appends what is new. Calls must not overlap. */
  async update(
    services: HostServices,
    sessionId: string,
    options: { withCurrentTurn?: boolean; active?: readonly AgentMessage[] },
  ): Promise<void> {
    const { revision } = services;
    const isCurrent = this.#revision === revision;
    // After a failed write the file is made anew.
    this.#revision = undefined;
    if (!isCurrent) await this.#start(services, plainId(sessionId));
    this.settledSeq = await this.#copy(services, this.settledSeq, false);
    if (options.withCurrentTurn) await this.#copy(services, this.#writtenSeq, true);
    await this.#appendCompaction(options.active?.[0]);
    this.#revision = revision;
  }

  async #start({ transcript }: HostServices, id: string): Promise<void> {
    const [first] = (await transcript.read({ limit: 1, includeCurrentTurn: true })).entries;
    const timestamp = timeOf(first?.message ?? { timestamp: Date.now() });
    const header = { type: "session", version: TRANSCRIPT_VERSION, id, timestamp, cwd: this.#cwd };
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await writeFile(this.path, `${JSON.stringify(header)}\n`, { mode: 0o600 });
    this.settledSeq = this.#writtenSeq = 0;
    this.#parentId = null;
    this.#compaction = undefined;
  }

  /** Returns the `seq` of the last message that it read. */
  async #copy({ transcript }: HostServices, after: number, includeCurrentTurn: boolean): Promise<number> {
    for await (const entries of readPages(transcript, after, includeCurrentTurn)) {
      const fresh = entries.filter(({ seq }) => seq > this.#writtenSeq);
      if (fresh.length > 0)
        await appendFile(this.path, fresh.map((entry) => this.#messageLine(entry)).join(""));
      after = entries.at(-1)?.seq ?? after;
    }
    return after;
  }

  #messageLine({ seq, message: { id, ...message } }: LoggedMessage): string {
    this.#writtenSeq = seq;
    return this.#line({ type: "message", id, timestamp: timeOf(message), message });
  }

  async #appendCompaction(head: AgentMessage | undefined): Promise<void> {
    if (head?.role !== "compactionSummary" || !head.firstKeptEntryId || head === this.#compaction) return;
    this.#compaction = head;
    const { id = randomUUID(), summary, firstKeptEntryId, tokensBefore, details } = head;
    const entry = {
      type: "compaction",
      id,
      timestamp: timeOf(head),
      summary,
      firstKeptEntryId,
      tokensBefore,
      details,
    };
    await appendFile(this.path, this.#line(entry));
  }

  #line({ type, id, ...rest }: { type: string; id: string; [field: string]: unknown }): string {
    const line = `${JSON.stringify({ type, id, parentId: this.#parentId, ...rest })}\n`;
    this.#parentId = id;
    return line;
  }
}
