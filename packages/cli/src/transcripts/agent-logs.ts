import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { readTranscript, TranscriptError, type Transcript } from "@ctxengine/formats";
import { agentFolders } from "../agent-folders.js";
import { errorAt } from "../output/errors.js";
import { opencodeSessions } from "./opencode.js";
import { filesIn, headOf, modifiedAt, type AgentLog, type Search } from "./search.js";

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_CLAUDE_NAME = 200;
const JSONL = /\.jsonl$/;

function logFolders(): ReturnType<typeof agentFolders> {
  const { claude, codex, opencode, pi } = agentFolders(process.env);
  return {
    claude: join(claude, "projects"),
    codex: join(codex, "sessions"),
    opencode,
    pi: join(pi, "sessions"),
  };
}

/** The sessions of Claude Code, Codex, opencode and pi, the newest first. */
export async function findAgentLogs(search: Search): Promise<AgentLog[]> {
  const { folder, since = 0 } = search;
  const { claude, codex, opencode, pi } = logFolders();
  const piName = folder ? `--${folder.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--` : "";
  const logs = [
    ...(await inFiles(
      "Claude Code",
      await (folder ? claudeFiles(claude, folder) : filesIn(claude, JSONL, true)),
      folder,
    )),
    ...(await inFiles("Codex", await filesIn(codex, /^rollout-.*\.jsonl$/, true), folder)),
    ...(await inFiles("pi", await filesIn(join(pi, piName), JSONL, !folder), folder)),
    ...(await opencodeSessions(opencode, search)),
  ];
  return logs.filter(({ time }) => time >= since).sort((one, other) => other.time - one.time);
}

/** Undefined for a log that is not one of those searched for, or that has no message. */
export async function readAgentLog(log: AgentLog): Promise<Transcript | undefined> {
  try {
    const text = await log.read();
    return text === undefined ? undefined : readTranscript(text);
  } catch (cause) {
    // An agent that was opened and closed leaves a file with no message.
    if (cause instanceof TranscriptError && cause.line === undefined) return undefined;
    throw errorAt(log.path, cause);
  }
}

/** The newest session that an agent had in a folder. */
export async function findLastSession(folder: string): Promise<{ path: string; transcript: Transcript }> {
  for (const log of await findAgentLogs({ folder })) {
    const transcript = await readAgentLog(log);
    if (!transcript?.conversations.some(({ messages }) => messages.some(({ role }) => role === "assistant")))
      continue;
    transcript.notes.unshift(`The newest session is ${log.agent}'s: ${log.path}`);
    return { path: log.path, transcript };
  }
  throw new Error(
    `No session of Claude Code, Codex, opencode or pi was found for ${folder}. Looked in ${Object.values(logFolders()).join(", ")}.`,
  );
}

async function claudeFiles(projects: string, folder: string): Promise<string[]> {
  const name = folder.replace(/[^a-zA-Z0-9]/g, "-");
  const end = name.length > LONGEST_CLAUDE_NAME ? "" : "$";
  const folders = await filesIn(projects, new RegExp(`^${name.slice(0, LONGEST_CLAUDE_NAME)}${end}`));
  const files = await Promise.all(folders.map((each) => filesIn(each, JSONL)));
  return files.flat().filter((path) => !basename(path).startsWith("agent-"));
}

function inFiles(agent: string, paths: string[], folder?: string): Promise<AgentLog[]> {
  const read = async (path: string): Promise<string | undefined> => {
    if (!folder) return readFile(path, "utf8");
    const head = await headOf(path);
    const [, named] = /"cwd":\s*("(?:[^"\\]|\\.)*")/.exec(head) ?? [];
    // Codex keeps all folders' sessions together. The others group them by folder, but give `a-b` and `a/b` one name.
    const isHere = named ? resolve(JSON.parse(named) as string) === folder : agent !== "Codex";
    return isHere && !/"source":\s*\{\s*"subagent"/.test(head) ? readFile(path, "utf8") : undefined;
  };
  return Promise.all(
    paths.map(async (path) => ({ agent, path, time: await modifiedAt(path), read: () => read(path) })),
  );
}
