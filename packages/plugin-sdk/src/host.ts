// For a host of your own. An engine needs nothing from here.
export { rewriteMessage } from "./hosting/rewrite.js";
export { callContext, type CallContext } from "./runtime/call-context.js";
export { admitEngine, sharedEngineTable } from "./runtime/registry.js";
