import { join } from "node:path";

export const TRACER = join(import.meta.dirname, "plugins", "tracer");
export const DIGEST = join(import.meta.dirname, "plugins", "digest");
export const ARCHIVIST = join(import.meta.dirname, "plugins", "archivist");
