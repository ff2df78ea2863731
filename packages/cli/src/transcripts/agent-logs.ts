import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { readTranscript, TranscriptError, type Transcript } from "@ctxengine/formats";
import { causeOf } from "../output/errors.js";
import { opencodeSessions } from "./opencode.js";
import { filesIn, headOf, timeOf, type Candidate, type Search } from "./search.js";

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_CLAUDE_NAME = 200;
const JSONL = /\.jsonl$/;

function homesOf({ env }: NodeJS.Process): Record<"claude" | "codex" | "opencode" | "pi", string> {
  return {
    claude: join(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects"),
    codex: join(env.CODEX_HOME || join(homedir(), ".codex"), "sessions"),
    opencode: join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode"),
    pi: join(env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"), "sessions"),
  };
}

/** The sessions of Claude Code, Codex, opencode and pi, the newest first. */
export async function findSessions(search: Search): Promise<Candidate[]> {
  const { folder, since = 0 } = search;
  const { claude, codex, opencode, pi } = homesOf(process);
  const piName = folder ? `--${folder.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--` : "";
  const candidates = [
    ...(await inFiles(
      "Claude Code",
      await (folder ? claudeFiles(claude, folder) : filesIn(claude, JSONL, true)),
      folder,
    )),
    ...(await inFiles("Codex", await filesIn(codex, /^rollout-.*\.jsonl$/, true), folder)),
    ...(await inFiles("pi", await filesIn(join(pi, piName), JSONL, !folder), folder)),
    ...(await opencodeSessions(opencode, search)),
  ];
  return candidates.filter(({ time }) => time >= since).sort((one, other) => other.time - one.time);
}

/** The newest session that an agent had in a folder. */
export async function findLastSession(folder: string): Promise<{ path: string; transcript: Transcript }> {
  for (const candidate of await findSessions({ folder })) {
    const { agent, path } = candidate;
    try {
      const text = await candidate.read();
      if (text === undefined) continue;
      const transcript = readTranscript(text);
      if (!transcript.conversations.some(({ messages }) => messages.some(({ role }) => role === "assistant")))
        continue;
      return {
        path,
        transcript: {
          ...transcript,
          notes: [`The newest session is ${agent}'s: ${path}`, ...transcript.notes],
        },
      };
    } catch (cause) {
      // An agent that was opened and closed leaves a file with no message.
      if (cause instanceof TranscriptError && cause.line === undefined) continue;
      throw new Error(`${path}: ${causeOf(cause)}`, { cause });
    }
  }
  throw new Error(
    `No session of Claude Code, Codex, opencode or pi was found for ${folder}. Looked in ${Object.values(homesOf(process)).join(", ")}.`,
  );
}

async function claudeFiles(projects: string, folder: string): Promise<string[]> {
  const name = folder.replace(/[^a-zA-Z0-9]/g, "-");
  const end = name.length > LONGEST_CLAUDE_NAME ? "" : "$";
  const folders = await filesIn(projects, new RegExp(`^${name.slice(0, LONGEST_CLAUDE_NAME)}${end}`));
  const files = await Promise.all(folders.map((each) => filesIn(each, JSONL)));
  return files.flat().filter((path) => !basename(path).startsWith("agent-"));
}

function inFiles(agent: string, paths: string[], folder?: string): Promise<Candidate[]> {
  const read = async (path: string): Promise<string | undefined> => {
    if (!folder) return readFile(path, "utf8");
    const head = await headOf(path);
    const [, named] = /"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head) ?? [];
    // Codex keeps all folders' sessions together. The others name a folder after it, but `a-b` like `a/b`.
    const isHere = named ? resolve(JSON.parse(named) as string) === folder : agent !== "Codex";
    return isHere && !/"source":\s*\{\s*"subagent"/.test(head) ? readFile(path, "utf8") : undefined;
  };
  return Promise.all(
    paths.map(async (path) => ({ agent, path, time: await timeOf(path), read: () => read(path) })),
  );
}
