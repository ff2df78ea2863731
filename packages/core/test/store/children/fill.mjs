// Writes until the disk is full, and prints how far the log and the state got.
import { fileStore } from "@ctxengine/core";

const lease = await fileStore(process.argv[2]).open("s").acquire({ waitMs: 0 });
const content = "x".repeat(1_000);
const entry = (seq) => ({ seq, id: `m${seq}`, type: "message", message: { role: "user", content } });

async function untilFull(write) {
  for (let count = 0; ; count++) {
    const error = await write(count).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error) return { count, code: error.code, message: error.message };
  }
}

const log = await untilFull((n) => lease.append([entry(3 * n + 1), entry(3 * n + 2), entry(3 * n + 3)]));
const state = await untilFull((n) =>
  lease.writeState(["a", "b"].map((part) => ({ key: part + n, value: content }))),
);
console.log(JSON.stringify({ log, state }));
