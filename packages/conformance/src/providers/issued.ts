import { type IssuedByProvider, type Json, objectsIn, type Rule } from "./api.js";

const SEALED_FIELD = /^(encrypted_\w+|fingerprint|thoughtSignature)$/;
/** Gemini's guide gives this for a call that another model made. */
const UNCHECKED_SIGNATURE = "skip_thought_signature_validator";

function* sealedIn(value: unknown): Iterable<[field: string, sealed: string]> {
  for (const object of objectsIn(value)) {
    if (object.type === "redacted_thinking") yield ["redacted_thinking", object.data];
    for (const [field, text] of Object.entries(object)) {
      if (typeof text === "string" && SEALED_FIELD.test(field)) yield [field, text];
    }
  }
}

export class Issued implements IssuedByProvider {
  readonly sealed = new Set([UNCHECKED_SIGNATURE]);
  readonly items = new Map<string, Json>();
  readonly reasoningFor = new Map<string, string>();

  seal(output: unknown): void {
    for (const [, text] of sealedIn(output)) this.sealed.add(text);
  }
}

export function sealedFieldsReturnUnchanged(source: string): Rule {
  return {
    source,
    *breaches({ body, issued }) {
      for (const [field, text] of sealedIn(body)) {
        if (!issued.sealed.has(text)) yield `This ${field} was not issued here: ${text.slice(0, 40)}`;
      }
    },
  };
}
