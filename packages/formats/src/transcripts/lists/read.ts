import type { Located } from "../located.js";
import type { LeftOut, Reading, RecordedConversation, TranscriptFormat } from "../transcript.js";
import { isDialogue, readDialogue } from "./dialogue.js";
import { isGeminiContent, readGeminiContents } from "./gemini-contents.js";
import { isLangChainMessage, readLangChainMessages } from "./langchain.js";
import { readMessageList, shapeOf, type MessageList } from "./message-list.js";
import { isUiMessage, readUiMessages } from "./ui-messages.js";

const LIST_FIELDS = ["messages", "contents", "traj", "conversation", "history", "input", "utterances"];
/** A line of a batch file wraps its request in one of these, and LangGraph its state. */
const WRAPPER_FIELDS = ["body", "params", "request", "values"];

interface ListReader {
  format: TranscriptFormat;
  read(list: MessageList, leftOut: LeftOut): RecordedConversation;
}

/** Reads a file of message lists. Gives nothing if the lists are of no known shape. */
export function readLists(records: Located[], leftOut: LeftOut): Reading | undefined {
  const held = records.map(listIn);
  const lists = held.some(Boolean) ? held.filter((list) => list !== undefined) : [{ messages: records }];
  const readers = lists.map(readerOf);
  const known = readers.filter((reader) => reader !== undefined);
  if (known.length < lists.length) return undefined;
  if (held.some(Boolean) && lists.length < records.length) {
    if (lists.length < records.length / 2) return undefined;
    records[held.indexOf(undefined)]!.fail('expected a conversation, with a "messages" array');
  }
  return {
    // Plain text fits any shape, so the file is named after a conversation that has more.
    format: known.find(({ format }) => format !== "openai")?.format ?? "openai",
    conversations: lists.map((list, index) => known[index]!.read(list, leftOut)),
  };
}

function readerOf(list: MessageList): ListReader | undefined {
  const { messages } = list;
  if (messages.some(isLangChainMessage)) return { format: "langchain", read: readLangChainMessages };
  if (messages.some(isUiMessage)) return { format: "ai-sdk-ui", read: readUiMessages };
  if (messages.some(isGeminiContent)) return { format: "gemini", read: readGeminiContents };
  if (isDialogue(list)) return { format: "dialogue", read: readDialogue };
  const shape = shapeOf(list);
  return shape && { format: shape, read: (_, leftOut) => readMessageList(list, shape, leftOut) };
}

function listIn(record: Located): MessageList | undefined {
  if (Array.isArray(record.value)) return { messages: record.items() };
  if ("role" in record.fields) return undefined;
  for (const holder of [record, ...WRAPPER_FIELDS.map((field) => record.at(field))]) {
    const field = LIST_FIELDS.find((name) => Array.isArray(holder.fields[name]));
    if (field) return { messages: holder.at(field).items(), holder };
  }
  return undefined;
}
