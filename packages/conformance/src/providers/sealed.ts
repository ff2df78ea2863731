import { objectsIn, type Rule } from "./api.js";

const SEALED_FIELD = /^(encrypted_\w+|fingerprint|thoughtSignature)$/;
/** Gemini's guide gives this for a call that another model made. */
const UNCHECKED_SIGNATURE = "skip_thought_signature_validator";

/** The encrypted and signed values inside a request or an output. */
export function* sealedValuesIn(value: unknown): Iterable<[field: string, sealed: string]> {
  for (const object of objectsIn(value)) {
    if (object.type === "redacted_thinking") yield ["redacted_thinking", object.data];
    for (const [field, text] of Object.entries(object)) {
      if (typeof text === "string" && SEALED_FIELD.test(field)) yield [field, text];
    }
  }
}

export function sealedFieldsReturnUnchanged(source: string): Rule {
  return {
    source,
    *violations({ body, issued }) {
      for (const [field, text] of sealedValuesIn(body)) {
        if (text !== UNCHECKED_SIGNATURE && !issued.sealed.has(text))
          yield `This ${field} was not issued here: ${text.slice(0, 40)}`;
      }
    },
  };
}
