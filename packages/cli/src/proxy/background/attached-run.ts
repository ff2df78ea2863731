import { describeError } from "../../output/errors.js";
import type { Env } from "../clients/client.js";
import type { Channel, RunRequest, RunStatus } from "./channel.js";
import { startRun } from "./connect.js";

/** The `run` command's side of a run. If the proxy is killed, it starts another on the same ports. */
export class AttachedRun {
  private readonly ports: Record<string, number> = {};
  private connection!: Promise<Channel>;

  constructor(
    private readonly request: RunRequest,
    private readonly clientEnv: Env,
    private readonly warn: (text: string) => void,
  ) {}

  /** Gives the inspector's address. */
  async start(): Promise<string> {
    const starting = startRun({ ...this.request, ports: this.ports }, this.clientEnv, {
      warn: this.warn,
      listening: (upstream, port) => void (this.ports[upstream] = port),
    });
    this.connection = starting.then(({ channel }) => {
      channel.socket.once("close", this.restart);
      return channel;
    });
    await this.connection;
    return (await starting).inspectorUrl;
  }

  private readonly restart = (): void => {
    this.start().then(
      () => this.warn("The proxy ended and was started again. The figures are from then on."),
      (error: unknown) => this.warn(`The proxy ended, and did not start again: ${describeError(error)}`),
    );
  };

  readonly route = async (address: string): Promise<string> =>
    (await this.connection).proxy.route(this.request.id, address);

  async finish(): Promise<RunStatus> {
    const { proxy, socket } = await this.connection;
    socket.off("close", this.restart);
    return proxy.finish(this.request.id).finally(() => socket.destroy());
  }
}
