import type { ToolDefinition } from "@ctxengine/plugin-sdk";
import type { ModelCall, ModelResponse, Outgoing } from "../bridge/bridge.js";
import type { ListShape } from "../bridge/list-reader.js";
import type { StreamReader } from "../bridge/stream.js";
import type { Hidden, Json, Splice } from "../streams/splice.js";

/** All that we know of one of the providers' HTTP APIs that take a conversation. */
export interface Api<Body = Json, Reply = Json, Event = Json> extends ListShape {
  /** The end of its route. */
  path: RegExp;
  /** The field by which a request leaves its history to the server, if it does. */
  serverHistory?(body: Body): string | undefined;
  callOf(body: Body): ModelCall;
  /** The body with the prompt in the place of its own. */
  withPrompt(body: Body, outgoing: Outgoing): Body;
  withOutputCap(body: Body, tokens: number): Body;
  outcomeOf(reply: Reply): ModelResponse;
  readStream(...progress: Parameters<StreamReader<Event>>): { note(event: Event): void }["note"];

  /** The body with more tools, added behind the cached prefix where the API and the request's betas allow it. */
  withTools(body: Json, tools: readonly Required<ToolDefinition>[], betas: string): Json;
  /** Fields that forbid calls, where taking tools away would invalidate signed thinking. */
  noCalls?: Json;
  /** One reply made of the replies of several model calls, without what is hidden. */
  merge(replies: Json[], hidden: Hidden): Json;
  /** The same for streams. */
  splice(hidden: Hidden): Splice;
  /** For a body that refers to such a reply by its id. */
  resume?(body: Json): Json;
}
