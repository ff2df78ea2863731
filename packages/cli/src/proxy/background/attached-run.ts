import { describeError } from "../../output/errors.js";
import type { Env } from "../clients/client.js";
import type { Channel, RunRequest, RunStatus } from "./channel.js";
import { startRun } from "./connect.js";

/** A run as its launcher holds it. If the proxy is killed, another one takes over on the same ports. */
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
    const starting = startRun({ ...this.request, ports: this.ports }, this.clientEnv);
    this.connection = starting.then(({ channel }) => this.watch(channel));
    await this.connection;
    return (await starting).inspectorUrl;
  }

  private watch(channel: Channel): Channel {
    channel.on("notice", (notice) => {
      if ("warning" in notice) this.warn(notice.warning);
      else this.ports[notice.upstream] = notice.port;
    });
    return channel.once("close", () => {
      this.start().then(
        () => this.warn("The proxy ended and was started again. The figures are from then on."),
        (error: unknown) => this.warn(`The proxy ended, and did not start again: ${describeError(error)}`),
      );
    });
  }

  readonly route = async (address: string): Promise<string> =>
    (await this.connection).call("route", this.request.id, address);

  async finish(): Promise<RunStatus> {
    const channel = await this.connection;
    channel.removeAllListeners("close");
    return channel.call("finish", this.request.id).finally(() => channel.close());
  }
}
