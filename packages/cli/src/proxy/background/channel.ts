import { EventEmitter, once } from "node:events";
import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Totals } from "@ctxengine/proxy";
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

/** What the background proxy answers on its socket, as lines of JSON. */
export interface Methods {
  /** Gives the inspector's address. The run lasts at least as long as the connection. */
  start(request: RunRequest): Promise<string>;
  route(runId: string, address: string): Promise<string>;
  /** Waits until all that the run has done is stored. */
  finish(runId: string): Promise<RunStatus>;
  list(): Promise<RunStatus[]>;
  /** Gives the inspector's address, and keeps it open for a while. */
  inspect(runId: string): Promise<string>;
}

/** What the proxy says unasked, to the connection that started a run. */
export type Notice = { warning: string } | { upstream: string; port: number };
type Reply = { id: number; result?: unknown; error?: string };

export function send(socket: Socket, message: object): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

function onMessage<Message>(socket: Socket, handle: (message: Message) => unknown): void {
  // An error is followed by "close", which is what both sides act on.
  createInterface(socket.on("error", () => {}))
    .on("error", () => {})
    .on("line", (line) => {
      void (async () => handle(JSON.parse(line) as Message))().catch(() => socket.destroy());
    });
}

export function serve(socket: Socket, methods: Methods): void {
  onMessage<{ id: number; method: keyof Methods; args: unknown[] }>(socket, async ({ id, method, args }) => {
    try {
      send(socket, { id, result: await Reflect.apply(methods[method], methods, args) });
    } catch (error) {
      send(socket, { id, error: describeError(error) });
    }
  });
}

export class Channel extends EventEmitter<{ notice: [Notice]; close: [] }> {
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private calls = 0;

  static async open(path: string): Promise<Channel> {
    const socket = connect(path);
    await once(socket, "connect");
    return new Channel(socket);
  }

  private constructor(private readonly socket: Socket) {
    super();
    onMessage<Reply | Notice>(socket, (message) =>
      "id" in message ? this.waiting.get(message.id)?.(message) : this.emit("notice", message),
    );
    socket.once("close", () => {
      for (const [id, settle] of this.waiting) settle({ id, error: "The proxy has ended." });
      this.emit("close");
    });
  }

  get isClosed(): boolean {
    return this.socket.destroyed;
  }

  async call<Name extends keyof Methods>(
    method: Name,
    ...args: Parameters<Methods[Name]>
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    if (this.isClosed) throw new Error("The proxy has ended.");
    const id = ++this.calls;
    send(this.socket, { id, method, args });
    const { result, error } = await new Promise<Reply>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (error !== undefined) throw new Error(error);
    return result as Awaited<ReturnType<Methods[Name]>>;
  }

  close(): void {
    this.removeAllListeners();
    this.socket.destroy();
  }
}
