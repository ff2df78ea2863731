import { fileStore } from "@ctxengine/core";

await fileStore(process.argv[2]).open("s").acquire({ waitMs: 0 });
console.log("held");
setInterval(() => {}, 1_000);
