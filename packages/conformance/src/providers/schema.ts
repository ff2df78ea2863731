import { createRequire } from "node:module";
import { Ajv, type ValidateFunction } from "ajv";
import type { Api, Json, Refusal } from "./api.js";

const SDKS = {
  messages: "@anthropic-ai/sdk",
  responses: "openai",
  chat: "openai",
  gemini: "@google/genai",
};

const validators = new Map<string, ValidateFunction>();

export function schemaOf(name: string): Json {
  return createRequire(import.meta.url)(`#schemas/${name}`);
}

/** Gemini's SDK has a type for a turn, but none for the body that it sends. */
function bodySchemaOf(name: string): Json {
  if (name !== "gemini") return schemaOf(name);
  const { definitions, $schema: _, ...turn } = schemaOf(name);
  const properties = { contents: { type: "array", items: turn }, systemInstruction: turn };
  return { definitions, type: "object", properties, required: ["contents"] };
}

function validatorOf(name: string): ValidateFunction {
  let validate = validators.get(name);
  if (!validate) {
    validate = new Ajv({ strict: false, inlineRefs: false, code: { optimize: false } }).compile(
      bodySchemaOf(name),
    );
    validators.set(name, validate);
  }
  return validate;
}

function without(extensions: RegExp, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    return value
      .filter((each) => !extensions.test(each?.type ?? ""))
      .map((each) => without(extensions, each));
  }
  const known = Object.entries(value).filter(([field]) => !extensions.test(field));
  return Object.fromEntries(known.map(([field, child]) => [field, without(extensions, child)]));
}

export function checkSchema(api: Api, body: Json, extensions: RegExp): Refusal | undefined {
  const known = without(extensions, api.toSdkShape?.(body) ?? body) as Json;
  let validate = validatorOf(api.name);
  // Nothing on the wire tells a call of Anthropic's `beta.messages` from one of `messages`.
  if (api.name === "messages" && !validate(known)) validate = validatorOf("beta-messages");
  if (validate(known)) return undefined;
  // Ajv reports an error for each member of a union. The deepest is most likely about the member that was meant.
  const deepest = validate.errors!.reduce((best, error) =>
    error.instancePath.split("/").length > best.instancePath.split("/").length ? error : best,
  );
  const holder = deepest.instancePath.split("/").slice(1, 3);
  const shown = JSON.stringify(
    holder.reduce((value, step) => value[step], known as Json),
    (_, value) => (typeof value === "string" ? value.slice(0, 60) : value),
  );
  return {
    rule: "schema",
    source: `The request types of ${SDKS[api.name]}`,
    message: `${deepest.instancePath} ${deepest.message} ${JSON.stringify(deepest.params)}, in ${shown.slice(0, 1_500)}`,
  };
}
