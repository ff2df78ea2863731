import { spawn } from "node:child_process";
import { once } from "node:events";

const HOLDER = `
  const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
    process.send(server.address().port, server, () => server.close());
  });
  process.on("disconnect", () => process.exit());`;

/**
 * A network namespace with nothing but loopback, so that OpenClaw can reach no other address.
 * Its one listening socket is handed to this process, where the mock serves it.
 */
export async function isolatedNetwork() {
  const asUser = process.getuid() !== 0;
  const start = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, "-e", HOLDER];
  const holder = spawn("unshare", ["--net", ...(asUser ? ["--map-root-user"] : []), ...start], {
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const failed = once(holder, "exit").then(() =>
    Promise.reject(new Error("unshare made no network namespace")),
  );
  const [port, listener] = await Promise.race([once(holder, "message"), failed]);
  const enter = [
    "--target",
    `${holder.pid}`,
    "--net",
    ...(asUser ? ["--user", "--preserve-credentials"] : []),
  ];

  return {
    url: `http://127.0.0.1:${port}`,
    listener,
    spawn: (command, options) => spawn("nsenter", [...enter, ...command], options),
    close: () => holder.kill(),
  };
}
