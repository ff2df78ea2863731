import type { Session } from "@ctxengine/core";
import { Bridge, type ModelCall, type Outcome, type Outgoing } from "../bridge/bridge.js";
import { originalOf, rememberOriginal } from "../bridge/llm.js";
import type { StreamReader } from "../bridge/stream.js";
import { type ApiPromise, type Delivery, pendingReply } from "./pending-reply.js";

/** One of a client's APIs that takes a conversation. */
export interface Endpoint<Body, Reply, Event> {
  callOf(body: Body): ModelCall;
  bodyFor(outgoing: Outgoing, body: Body): Body;
  outcomeOf(reply: Reply): Outcome;
  readStream: StreamReader<Event>;
}

export interface Resource {
  create: (...parameters: never[]) => unknown;
}

interface RequestOptions {
  signal?: AbortSignal | null;
}

interface ClientStream<Event> extends AsyncIterable<Event> {
  controller: AbortController;
}

type StreamClass<Event> = new (iterator: () => AsyncIterator<Event>, controller: AbortController) => unknown;

/** A copy of the client, changed by `patch`, as are the copies that its `withOptions` makes. */
export function patchedClient<Client extends { withOptions(options: object): Client }>(
  given: Client,
  patch: (copy: Client) => void,
): Client {
  const client = originalOf(given);
  const copy = client.withOptions({});
  patch(copy);
  copy.withOptions = (options) => patchedClient(client.withOptions(options), patch);
  return rememberOriginal(copy, client);
}

/** Sends a resource's `create` through the session. Its helpers, such as `stream` and `parse`, all call that. */
export function routeThrough<Body extends { stream?: boolean | null }, Reply, Event>(
  session: Session,
  resource: Resource,
  endpoint: Endpoint<Body, Reply, Event>,
): void {
  const create = resource.create.bind(resource) as <Data>(
    body: Body,
    options?: RequestOptions,
  ) => ApiPromise<Data>;
  const bridge = new Bridge(session);

  async function deliver(
    given: Body,
    options: RequestOptions | undefined,
    raw: () => boolean,
  ): Promise<Delivery<unknown>> {
    const body = { ...given };
    const call = { ...endpoint.callOf(body), signal: options?.signal ?? undefined };

    async function send<Data>(outgoing: Outgoing): Promise<Delivery<Data>> {
      const request = create<Data>(endpoint.bodyFor(outgoing, body), options);
      const response = raw() && (await request.asResponse()).clone();
      return { ...(await request.withResponse()), ...(response && { response }) };
    }

    try {
      if (!body.stream)
        return await bridge.generate(call, send<Reply>, ({ data }) => endpoint.outcomeOf(data));
      let last!: Delivery<ClientStream<Event>>;
      const events = await bridge.stream(
        call,
        async (outgoing) => (last = await send(outgoing)).data,
        endpoint.readStream,
      );
      const Stream = last.data.constructor as StreamClass<Event>;
      return { ...last, data: new Stream(() => events[Symbol.asyncIterator](), last.data.controller) };
    } catch (error) {
      // Given an aborted signal, the client sends nothing and throws the error that its callers test for.
      if (call.signal?.aborted) await create(body, options);
      throw error;
    }
  }

  resource.create = (body: Body, options?: RequestOptions) =>
    pendingReply((raw) => deliver(body, options, raw));
}
