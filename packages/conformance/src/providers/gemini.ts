import type { Api, Json, Rule } from "./api.js";
import { sealedFieldsReturnUnchanged } from "./sealed.js";

const SIGNATURES = "ai.google.dev/gemini-api/docs/thought-signatures";

const partsWith = (turn: Json | undefined, field: string): Json[] =>
  (turn?.parts ?? []).filter((part: Json) => part[field]);
const namesIn = (turn: Json | undefined, field: string): string =>
  partsWith(turn, field)
    .map((part): string => part[field].name)
    .toSorted()
    .join();

const rules: Record<string, Rule> = {
  "no-empty-turn": {
    source: 'The API\'s "contents.parts must not be empty", as users quote it',
    *violations({ body }) {
      for (const [index, { parts }] of body.contents.entries()) {
        if (!parts?.length) yield `contents.${index} has no parts.`;
      }
    },
  },
  "calls-follow-user": {
    source: "google-gemini/gemini-cli#11814",
    *violations({ body }) {
      for (const [index, turn] of body.contents.entries()) {
        if (partsWith(turn, "functionCall").length > 0 && body.contents[index - 1]?.role !== "user") {
          yield `The calls of contents.${index} follow neither the user nor responses.`;
        }
      }
    },
  },
  "responses-match-calls": {
    source: "cloudwego/eino-ext#571",
    *violations({ body }) {
      for (const [index, turn] of [...body.contents, undefined].entries()) {
        if (namesIn(body.contents[index - 1], "functionCall") !== namesIn(turn, "functionResponse")) {
          yield `contents.${index} does not answer exactly the calls before it.`;
        }
      }
    },
  },
  "server-tool-pairs": {
    source: "@google/genai: ToolResponse.id",
    *violations({ body }) {
      const idsOf = (field: string): string[] =>
        body.contents.flatMap((turn: Json) => partsWith(turn, field).map((part) => part[field].id));
      const calls = idsOf("toolCall");
      for (const id of idsOf("toolResponse")) if (!calls.includes(id)) yield `The toolCall ${id} is missing.`;
    },
  },
  "first-call-signed": {
    source: SIGNATURES,
    *violations({ model, body }) {
      if (/^gemini-[12]/.test(model)) return;
      const start = body.contents.findLastIndex(
        (turn: Json) => turn.role === "user" && partsWith(turn, "functionResponse").length === 0,
      );
      for (const turn of body.contents.slice(start + 1)) {
        const [first] = partsWith(turn, "functionCall");
        if (first && !first.thoughtSignature)
          yield `The call of ${first.functionCall.name} has no signature.`;
      }
    },
  },
  "sealed-unchanged": sealedFieldsReturnUnchanged(SIGNATURES),
};

export const gemini: Api = {
  name: "gemini",
  path: /\/models\/(?<model>[^/:]+):(?:generateContent|(?<stream>streamGenerateContent))$/,
  rules,
  textOutput: (text) => [{ text }],
  respond: (parts) => ({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }),
  events: (response) => [response],
};
