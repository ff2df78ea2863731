/** The variables that decide how a request leaves this machine. */
export const NETWORK_VARIABLE = /^(?:(?:https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR))$/i;
const LOOPBACK = "127.0.0.1";

/**
 * Without these a client would send its requests for our loopback address, with the key in the clear, to its HTTP
 * proxy.
 */
export function bypassForLoopback(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const withLoopback = (list = ""): string => (list === "*" ? list : [list, LOOPBACK].filter(Boolean).join());
  return {
    NO_PROXY: withLoopback(env.NO_PROXY || env.no_proxy),
    no_proxy: withLoopback(env.no_proxy || env.NO_PROXY),
  };
}

/** Whether these variables, which override ours, would undo `bypassForLoopback`. */
export function hidesLoopback({ NO_PROXY, no_proxy }: NodeJS.ProcessEnv = {}): boolean {
  return [NO_PROXY, no_proxy].some(
    (list) => list !== undefined && list !== "*" && !String(list).includes(LOOPBACK),
  );
}
