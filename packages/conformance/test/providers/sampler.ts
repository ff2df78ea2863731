import { Dice } from "@ctxengine/test/dice";
import { schemaOf } from "../../src/providers/schema.js";

export const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
/** Types and fields that no SDK has yet. */
export const INVENTED = /^x_/;

/** Optional fields that tie a thing to another, or change what must follow it. Only a scene sets them. */
const TIES = `caller citations approval_request_id cache_control status is_error async execution signature
  function_call tool_calls tool_changes thought thoughtSignature partialArgs willContinue`.split(/\s+/);
const PROSE = /^(text|output|stdout|content|code|diff|input|result|logs|thinking|refusal|snippet|commands)$/;
const WORDS = "alpha river stone cloud parcel ledger 港口 naïve src/depot.ts parseOrder 4417 🙂".split(" ");

/** Makes values of an SDK's types: what a scene gives is kept, and the rest is drawn from the schema. */
export class Sampler extends Dice {
  #made = 0;

  constructor(seed, schemaName) {
    super(seed);
    this.schema = schemaOf(schemaName);
    this.seed = seed;
  }

  id(prefix) {
    return `${prefix}_${this.seed}n${++this.#made}`;
  }

  words(count) {
    return Array.from({ length: count }, () => this.pick(WORDS)).join(this.pick([" ", " ", "\n"]));
  }

  prose() {
    return this.words(Number(this.weighted({ 3: 12, 40: 6, 300: 2, 1500: 1 })));
  }

  invented(fields) {
    return { type: "x_novelty", x_serial: this.id("x"), x_detail: { note: this.words(4) }, ...fields };
  }

  resolve(schema) {
    return schema.$ref ? this.resolve(this.schema.definitions[schema.$ref.split("/").pop()]) : schema;
  }

  /** The members of a union, through nested ones. */
  membersOf(given) {
    const schema = this.resolve(given);
    return schema.anyOf ? schema.anyOf.flatMap((member) => this.membersOf(member)) : [schema];
  }

  fill(union, given, field = "") {
    if (INVENTED.test(given?.type ?? "") || (given !== undefined && typeof given !== "object")) return given;
    const candidates = this.membersOf(union).filter((member) => this.#admits(member, given));
    if (candidates.length === 0) throw new Error(`No type has room for ${JSON.stringify(given)}`);
    const schema = this.pick(candidates);
    const [type] = [schema.type].flat();
    if (schema.const ?? schema.enum) return schema.const ?? this.pick(schema.enum.filter(Boolean));
    if (type === "array") {
      const items = given ?? Array.from({ length: this.between(1, 2) });
      return items.map((item) => this.fill(schema.items, item, field));
    }
    if (schema.properties) return this.#object(schema, given ?? {});
    if (type === "string") return this.#text(field);
    if (type === "number") return this.between(1, 9);
    if (type === "boolean") return this.chance(0.5);
    return given ?? { path: "src/depot.ts", text: this.prose() };
  }

  #admits(schema, given) {
    if (schema.type === "null") return false;
    if (given === undefined || schema.type === undefined) return true;
    if (typeof given !== "object") return [schema.const ?? schema.enum ?? given].flat().includes(given);
    if (Array.isArray(given)) {
      return schema.type === "array" && given.every((item) => this.#anyAdmits(schema.items, item));
    }
    if (!schema.properties) return [schema.type].flat().includes("object");
    return Object.entries(given).every(([field, value]) => {
      if (INVENTED.test(field)) return true;
      return field in schema.properties && this.#anyAdmits(schema.properties[field], value);
    });
  }

  #anyAdmits(union, given) {
    if (INVENTED.test(given?.type ?? "")) return true;
    return this.membersOf(union).some((member) => this.#admits(member, given));
  }

  /** A field that is given as `undefined` is left out, unless it is required. */
  #object({ properties, required = [] }, given) {
    const made = { ...given };
    for (const [field, schema] of Object.entries(properties)) {
      const isDrawn = !(field in given) && !TIES.includes(field) && this.chance(0.35);
      if (given[field] !== undefined || required.includes(field) || isDrawn) {
        made[field] = this.fill(schema, given[field], field);
      }
    }
    if (made.media_type === "text/plain") made.data = this.prose();
    return JSON.parse(JSON.stringify(made));
  }

  #text(field) {
    if (/^(encrypted_|fingerprint)/.test(field))
      return this.id("sealed") + "Ab0+".repeat(this.between(2, 200));
    if (field === "tool_name") return "lookup";
    if (field === "data") return PNG;
    if (field === "image_url") return `data:image/png;base64,${PNG}`;
    if (field === "file_data") return `data:application/pdf;base64,${PNG}`;
    if (field === "mimeType") return "image/png";
    if (/(url|Uri)$/.test(field)) return `https://files.example/${this.id("file")}`;
    if (field === "arguments") return JSON.stringify({ path: "src/depot.ts", text: this.prose() });
    return PROSE.test(field) ? this.prose() : this.id(field.slice(0, 4));
  }
}
