// Holds a conversation until it is killed, and prints the id of each message once it is acknowledged.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { fileStore } from "@ctxengine/core";
import { converse, hostOn } from "./conversation.mjs";

const [dir, run] = process.argv.slice(2);
// It loads while its predecessor still runs, and starts on a word from the test.
await once(process.stdin, "data");
writeSync(1, "\n");
const session = await hostOn(fileStore(dir)).session("s");
for (let turn = 0; ; turn++) {
  await converse(session, `${run}_${turn}`, (ids) => writeSync(1, `${ids.join("\n")}\n`));
}
