// Converses on a small disk. Each time that it is full, it frees a little and goes on; at the end it copies the store out.
import { cpSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileStore } from "@ctxengine/core";
import { converse, hostOn } from "./conversation.mjs";

const [disk, copy] = process.argv.slice(2);
const [dir, filler] = [join(disk, "store"), join(disk, "filler")];
const STEP_BYTES = 12 * 1024;
let fillerBytes = 60 * STEP_BYTES;
writeFileSync(filler, Buffer.alloc(fillerBytes, 1));

const host = hostOn(fileStore(dir));
const session = await host.session("s");
const [acknowledged, failures] = [[], []];
for (let turn = 0; fillerBytes > 0; turn++) {
  await converse(session, `${turn}`, (ids) => acknowledged.push(...ids)).catch(({ code, message }) => {
    failures.push({ code, message });
    truncateSync(filler, (fillerBytes -= STEP_BYTES));
  });
}
const health = host.health();
await host.dispose();
cpSync(dir, copy, { recursive: true });

try {
  writeFileSync(filler, Buffer.alloc(2 ** 21, 1));
} catch {
  // It is meant to take all that is left.
}
console.log(JSON.stringify({ acknowledged, failures, health, deleted: await fileStore(dir).delete("s") }));
