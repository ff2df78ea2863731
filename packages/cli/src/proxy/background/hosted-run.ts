import type { Proxy } from "@ctxengine/proxy";
import { addressIn } from "../clients/claude-settings.js";
import { proxyFor } from "../start.js";
import type { RunListener, RunRequest, RunStatus } from "./channel.js";
import { isStillUsed, retireSettings } from "./lifetime.js";

const MAX_WARNINGS = 20;
/** Time for a command to hand its work to another process. */
const HANDOVER_MS = 5_000;
/** How long a run stays open after a request from a process that we cannot find, or a visit to the inspector. */
const IN_USE_MS = 30 * 60_000;

/** One run inside the background process. It has a proxy of its own, with a port for each upstream. */
export class HostedRun {
  private readonly startedAt = Date.now();
  private readonly warnings = new Set<string>();
  private readonly servers = new Map<string, Promise<string>>();
  private state: RunStatus["state"] = "running";
  private keepUntil = 0;
  private requestsSeen = 0;
  private proxy!: Proxy;
  private inspectorUrl!: string;

  constructor(
    private readonly request: RunRequest,
    private readonly listener: RunListener,
  ) {}

  /** Gives the inspector's address. */
  async start(): Promise<string> {
    const { settings, folder, ports = {} } = this.request;
    const warn = (warning: string): void => {
      if (this.warnings.has(warning) || this.warnings.size >= MAX_WARNINGS) return;
      this.warnings.add(warning);
      this.listener.warn(warning);
    };
    this.proxy = await proxyFor(settings, { warn, folder, onInspect: () => this.inspect() });
    try {
      await Promise.all(Object.keys(ports).map((upstream) => this.listenFor(upstream)));
      this.inspectorUrl = (await this.proxy.listen({})).inspectorUrl;
    } catch (error) {
      await this.close();
      throw error;
    }
    return this.inspectorUrl;
  }

  private listenFor(upstream: string): Promise<string> {
    if (!this.servers.has(upstream)) {
      const { token, ports } = this.request;
      const refusal = (): string | undefined => this.changeOfProvider();
      const listening = this.proxy
        .listen({ upstream, token, port: ports?.[upstream], refusal })
        .then(({ url }) => {
          this.listener.listening(upstream, Number(new URL(url).port));
          return url;
        });
      this.servers.set(upstream, listening);
    }
    return this.servers.get(upstream)!;
  }

  /** Claude Code reloads its settings as it runs, so another provider's key could come to the old one's route. */
  private changeOfProvider(): string | undefined {
    const watched = this.request.claude?.watched;
    if (!watched || addressIn(watched.files, watched.variable) === watched.address) return undefined;
    return `${watched.variable} has changed in your settings, so nothing was sent. Quit, and resume with "ctxengine run claude --continue".`;
  }

  /** The proxy's address that forwards to a provider's. A template that the client fills in is returned unchanged. */
  async route(address: string): Promise<string> {
    const { settings, token } = this.request;
    const given = URL.parse(address);
    if (!given || !/^https?:$/.test(given.protocol) || address.includes("{")) {
      this.listener.warn("Not covered: a provider whose address is no plain URL.");
      return address;
    }
    const path = given.pathname.replace(/\/$/, "");
    const routed = new URL(await this.listenFor(settings.upstream ?? given.origin));
    if (settings.upstream) return `${routed.origin}/t/${token}${path.endsWith("/v1") ? "/v1" : ""}`;
    const { username, password, search } = given;
    return Object.assign(routed, { username, password, search, pathname: `/t/${token}${path}` }).href;
  }

  inspect(): string {
    this.keepUntil = Date.now() + IN_USE_MS;
    return this.inspectorUrl;
  }

  status(): RunStatus {
    const { id, client, folder } = this.request;
    const { startedAt, state, proxy } = this;
    const warnings = [...this.warnings];
    return { id, client, folder, startedAt, pid: process.pid, state, totals: proxy.totals, warnings };
  }

  /** The command that was started has ended. */
  async finish(): Promise<void> {
    if (this.state !== "running") return;
    this.keepUntil = Math.max(this.keepUntil, Date.now() + HANDOVER_MS);
    await this.proxy.idle();
    this.requestsSeen = this.proxy.totals.requests;
    this.state = (await isStillUsed(this.request)) ? "background" : "closing";
    if (this.state === "closing") await retireSettings(this.request);
  }

  async isOver(): Promise<boolean> {
    if (this.state === "running") return false;
    const wasFound = this.state === "background";
    this.state = (await isStillUsed(this.request)) ? "background" : "closing";
    const { requests } = this.proxy.totals;
    if (requests > this.requestsSeen && !wasFound) this.keepUntil = Date.now() + IN_USE_MS;
    this.requestsSeen = requests;
    return this.state === "closing" && Date.now() > this.keepUntil;
  }

  async close(): Promise<void> {
    await retireSettings(this.request).finally(() => this.proxy.close());
  }
}
