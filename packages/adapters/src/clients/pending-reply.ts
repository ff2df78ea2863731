/** The part of the official clients' `APIPromise` that we use and stand in for. */
export interface ApiPromise<Data> extends PromiseLike<Data> {
  asResponse(): Promise<Response>;
  withResponse(): Promise<Delivery<Data>>;
}

export interface Delivery<Data> {
  data: Data;
  response: Response;
}

/** Makes the request. With `raw`, the response's body must be left unread. */
type Deliver<Data> = (raw: () => boolean) => Promise<Delivery<Data>>;

/**
 * What a wrapped `create` returns. The clients' own promise is bound to one HTTP request, and we may
 * make several; this one has the same methods, which the clients' helpers rely on too.
 */
export function pendingReply<Data>(deliver: Deliver<Data>): ApiPromise<Data> {
  let raw = false;
  const delivery = deliver(() => raw);

  function promiseOf<Shown>(shown: Promise<Delivery<Shown>>): ApiPromise<Shown> {
    const data = shown.then((result) => result.data);
    // The caller awaits only one of the three ways to the reply.
    data.catch(() => undefined);
    return Object.assign(data, {
      withResponse: () => shown,
      async asResponse() {
        raw = true;
        const result = await delivery;
        // The caller reads the bytes, so nobody else would read the events up to the reply's end.
        if (Symbol.asyncIterator in Object(result.data)) void discard(result.data as AsyncIterable<unknown>);
        return result.response;
      },
      _thenUnwrap: (transform: (data: Shown, props: object) => unknown) =>
        promiseOf(shown.then((result) => ({ ...result, data: transform(result.data, result) }))),
    });
  }
  return promiseOf(delivery);
}

/** A stream that breaks does so for the reader of the raw response too. */
function discard(events: AsyncIterable<unknown>): Promise<void> {
  return ReadableStream.from(events)
    .pipeTo(new WritableStream())
    .catch(() => undefined);
}
