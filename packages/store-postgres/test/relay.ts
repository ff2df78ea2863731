import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between a store and the test's server, to lose what a network can lose. */
export async function startRelay(serverUrl) {
  const url = new URL(serverUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set();
  const replies = [];
  let doomed;
  let down = false;
  const server = createServer((client) => {
    if (down) return void client.destroy();
    const upstream = connect(target);
    let dropReply = false;
    client.on("data", (bytes) => {
      if (doomed && bytes.includes(doomed)) [dropReply, doomed] = [true, undefined];
      upstream.write(bytes);
    });
    upstream.on("data", (bytes) => {
      replies.push(bytes);
      // A reply ends with ReadyForQuery, which follows the commit.
      if (!dropReply) client.write(bytes);
      else if (bytes.subarray(-6, -1).equals(Buffer.from("Z\0\0\0\x05"))) client.destroy();
    });
    for (const [socket, peer] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => peer.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  url.host = `127.0.0.1:${server.address().port}`;

  function cut() {
    down = true;
    for (const socket of sockets) socket.destroy();
  }
  return {
    url: url.href,
    /** The next statement with this text is committed, and its reply never arrives. */
    loseReplyTo: (text) => (doomed = text),
    lostIt: () => doomed === undefined,
    /** What the server has sent since the last call. */
    takeReplies: () => Buffer.concat(replies.splice(0)).toString(),
    cut,
    mend: () => (down = false),
    close() {
      cut();
      server.close();
    },
  };
}
