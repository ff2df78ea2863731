import { annotateMessages } from "../codec/conversation.js";
import { withStandingContext } from "../codec/speakers.js";
import { atif } from "./agents/atif.js";
import { chatGpt } from "./agents/chatgpt.js";
import { claudeCode } from "./agents/claude-code.js";
import { codex } from "./agents/codex.js";
import { copilot } from "./agents/copilot.js";
import { droid } from "./agents/droid.js";
import { geminiCli } from "./agents/gemini-cli.js";
import { opencode } from "./agents/opencode.js";
import { openHands } from "./agents/openhands.js";
import { pi } from "./agents/pi.js";
import { sweAgent } from "./agents/swe-agent.js";
import { TranscriptError } from "./error.js";
import { readLists } from "./lists/read.js";
import { readRecords, type Records } from "./records.js";
import { LeftOut, UNKNOWN_FORMAT, type Reader, type Reading, type Transcript } from "./transcript.js";

// Droid's entries look like pi's, so it is asked first.
const READERS = [
  claudeCode,
  codex,
  copilot,
  droid,
  pi,
  opencode,
  geminiCli,
  openHands,
  sweAgent,
  atif,
  chatGpt,
];
/** Each line whose fields are wrong costs another pass over the log. */
const MAX_MALFORMED_LINES = 20;

type NotedReading = Reading & { leftOut: LeftOut; skipped: TranscriptError[] };

/** Reads the text of a transcript file, whose format it finds itself. Throws a `TranscriptError`. */
export function readTranscript(text: string): Transcript {
  const file = readRecords(text.replace(/^\uFEFF/, ""));
  const reader = READERS.find(({ detects }) => detects(file.records));
  const { format, conversations: all, leftOut, skipped } = reader ? readLog(reader, file) : readList(file);
  const conversations = all
    .filter(({ messages }) => messages.length > 0)
    .map((one) => ({
      ...one,
      // Who spoke can depend on the message before, which a reader of single lines has not seen.
      messages: withStandingContext(annotateMessages(one.messages)),
    }));
  if (conversations.length === 0) throw new TranscriptError("the file has no messages");
  leftOut.add("conversations with no message", all.length - conversations.length);
  const damage = skipped.slice(0, MAX_MALFORMED_LINES).map(({ message }) => `Left out ${message}.`);
  leftOut.add("more damaged lines", skipped.length - damage.length);
  return { format, conversations, notes: [...damage, ...leftOut.notes(), ...file.notes] };
}

/** Users cannot repair an agent's log, so its damaged lines are skipped, as long as most lines are valid. */
function readLog({ format, read }: Reader, { records, damaged }: Records): NotedReading {
  const skipped = [...(damaged ?? [])];
  for (let malformed = 0; skipped.length < records.length / 2 || skipped.length === 0; malformed++) {
    const leftOut = new LeftOut();
    try {
      return { format, conversations: read(records, leftOut), leftOut, skipped };
    } catch (error) {
      if (!(error instanceof TranscriptError) || !damaged) throw error;
      skipped.push(error);
      if (malformed === MAX_MALFORMED_LINES) break;
      records = records.filter(({ line }) => line !== error.line);
    }
  }
  throw skipped[0]!;
}

function readList({ records, damaged = [] }: Records): NotedReading {
  if (damaged[0]) throw damaged[0];
  const leftOut = new LeftOut();
  const reading = readLists(records, leftOut);
  if (!reading) throw new TranscriptError(UNKNOWN_FORMAT);
  return { ...reading, leftOut, skipped: [] };
}
