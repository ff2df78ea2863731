// Writes to many sessions at once and keeps every handle and lease.
import { fileStore } from "@ctxengine/core";

const store = fileStore(process.argv[2]);
await Promise.all(
  Array.from({ length: Number(process.argv[3]) }, async (_, index) => {
    const lease = await store.open(`s${index}`).acquire({ waitMs: 0 });
    await lease.append([{ seq: 1, id: "m1", timestamp: 1, type: "message" }]);
  }),
);
console.log((await store.list()).length);
