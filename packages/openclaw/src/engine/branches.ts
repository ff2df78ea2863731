import type { HostServices } from "@ctxengine/plugin-sdk";
import { readPages } from "./messages.js";

const STORAGE_KEY = "openclaw/branches/1";
const MAX_BRANCHES = 8;

/** One branch of a session, which the plugin knows as a session of its own. */
interface Branch {
  /** Part of the ids that the plugin is given. Zero for the first branch, whose ids are the host's. */
  number: number;
  /** The seq of the newest message that the plugin may have seen. */
  lastSeq: number;
}

/**
 * OpenClaw's contract cannot take a message back, and a plugin may keep its own copy. So when a message that
 * it has seen is abandoned, it gets the current branch under new ids. A branch that is returned to keeps its ids.
 */
export class Branches {
  /** The current one first. Empty if the plugin has never been called for this session. */
  private known: Branch[] = [];
  private revision: number | undefined;

  get current(): number {
    return this.known[0]?.number ?? 0;
  }

  /** Notes how far the current branch goes. True if the plugin lacks its history and must be given it. */
  async follow({ storage, transcript, revision }: HostServices, lostFiles: boolean): Promise<boolean> {
    if (revision !== this.revision)
      this.known = ((await storage.get(STORAGE_KEY)) as Branch[] | undefined) ?? [];
    this.revision = revision;
    const { abandoned, head } = transcript;
    const isAbandoned = ({ lastSeq }: Branch): boolean =>
      abandoned.some(([from, to]) => from <= lastSeq && lastSeq <= to);
    const [resumed] = this.known
      .filter((branch) => !isAbandoned(branch))
      .sort((a, b) => b.lastSeq - a.lastSeq);
    const branch = { ...(resumed ?? { number: abandoned.length > 0 ? head : 0, lastSeq: 0 }) };
    for await (const entries of readPages(transcript, branch.lastSeq, true))
      branch.lastSeq = entries.at(-1)?.seq ?? branch.lastSeq;
    const known = [branch, ...(lostFiles ? [] : this.known.filter(isAbandoned))].slice(0, MAX_BRANCHES);
    if (branch.lastSeq > 0 && JSON.stringify(known) !== JSON.stringify(this.known))
      await storage.write([{ key: STORAGE_KEY, value: known }]);
    this.known = known;
    return resumed ? lostFiles : abandoned.length > 0;
  }
}

export function branchesOf(services: HostServices): Branches {
  return services.sessionCache("openclaw branches", () => new Branches());
}
