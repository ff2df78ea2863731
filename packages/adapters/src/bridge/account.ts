import { createHash } from "node:crypto";

/** Fields of a client, of a model's settings or of a request's headers on which the provider's limits depend. */
const ACCOUNT_FIELD =
  /^(?:authorization|(?:x-|x-goog-)?api-?key|authToken|baseURL|apiUrl|organization|project|anthropic-beta)$/i;

/** A hash of the key and the address in these objects, so that a limit which one key meets cuts no other's requests. */
export function accountOf(...holders: unknown[]): string {
  const fields = holders
    .flatMap((holder) => Object.entries(holder ?? {}))
    .filter(([name, value]) => typeof value === "string" && ACCOUNT_FIELD.test(name))
    // Clients vary their other betas from call to call.
    .map(([name, value]) => (name === "anthropic-beta" ? String(value).match(/context-\d[\w-]*/g) : value));
  return createHash("sha256")
    .update(JSON.stringify(fields.filter(Boolean)))
    .digest("base64url");
}
