export type { Json } from "@ctxengine/adapters/wire";
