import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Totals } from "@ctxengine/proxy";
import { type BirpcReturn, createBirpc } from "birpc";
import { describeError } from "../../output/errors.js";
import type { ClaudeHandover } from "../clients/client.js";
import type { ProxySettings } from "../settings.js";

/** One `ctxengine run`, or with no `client` one `ctxengine open`. */
export interface RunRequest {
  id: string;
  /** In the path of each address that the client gets, so that no other user of the machine can call it. */
  token: string;
  client?: string;
  folder: string;
  settings: ProxySettings;
  claude?: ClaudeHandover;
  /** For each upstream, the port that it had before the proxy crashed. */
  ports?: Record<string, number>;
}

export interface RunStatus {
  id: string;
  client?: string;
  folder: string;
  startedAt: number;
  pid: number;
  /** `closing`: its command has ended, and nothing that it started is left. */
  state: "running" | "background" | "closing";
  totals: Totals;
  warnings: string[];
}

/** What a command can call on the background proxy. */
export interface ProxyMethods {
  /** Gives the inspector's address. The run lasts at least as long as the connection. */
  start(request: RunRequest): Promise<string>;
  route(runId: string, address: string): Promise<string>;
  /** Waits until all that the run has done is stored. */
  finish(runId: string): Promise<RunStatus>;
  list(): Promise<RunStatus[]>;
  /** Gives the inspector's address, and keeps it open for a while. */
  inspect(runId: string): Promise<string>;
}

/** What the proxy calls on the command that started a run. */
export interface RunListener {
  warn(text: string): void;
  /** So that a proxy which is started after a crash can take the same port. */
  listening(upstream: string, port: number): void;
}

/** Remote calls in both directions, as lines of JSON. A call fails once the socket has closed. */
export function rpcOver<Remote extends object>(socket: Socket, local: object): BirpcReturn<Remote, object> {
  const failPendingCalls = (): unknown =>
    rpc.$rejectPendingCalls(({ reject }) => reject(new Error("The proxy has ended.")));
  // An error is followed by "close", which is what both sides act on.
  const lines = createInterface(socket.on("error", () => {})).on("error", () => {});
  const rpc = createBirpc<Remote, object>(local, {
    timeout: -1,
    post: (line: string) => (socket.writable ? socket.write(`${line}\n`) : failPendingCalls()),
    on: (receive) => lines.on("line", (line) => Promise.resolve(receive(line)).catch(() => socket.destroy())),
    serialize: (message) =>
      JSON.stringify(message, (_, value) =>
        value instanceof Error ? { $error: describeError(value) } : value,
      ),
    deserialize: (line) => JSON.parse(line, (_, value) => (value?.$error ? new Error(value.$error) : value)),
  });
  socket.once("close", failPendingCalls);
  return rpc;
}

export interface Channel {
  proxy: BirpcReturn<ProxyMethods, object>;
  socket: Socket;
}

export async function openChannel(path: string, listener?: RunListener): Promise<Channel> {
  const socket = connect(path);
  await once(socket, "connect");
  return { proxy: rpcOver<ProxyMethods>(socket, listener ?? {}), socket };
}
