// Each coding agent as an editor runs it: one process that takes several turns, as lines of JSON on stdio.
import { createInterface } from "node:readline";

function connect(child) {
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let lastId = 0;

  async function until(matches) {
    for (;;) {
      const { done, value } = await lines.next();
      if (done) throw new Error("The agent exited in mid-session.");
      const message = JSON.parse(value);
      if (matches(message)) return message;
    }
  }

  async function request(method, params) {
    const id = ++lastId;
    send({ jsonrpc: "2.0", id, method, params });
    const { result, error } = await until((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
    return result;
  }

  return { send, until, request };
}

/** `talk` takes each of `texts` as a turn, and gives the id by which the session is resumed. */
export const SESSIONS = {
  claude: {
    command:
      "claude -p --input-format stream-json --output-format stream-json --verbose --allowedTools Bash(cat:*)",
    async talk(child, texts) {
      const { send, until } = connect(child);
      let result;
      for (const content of texts) {
        send({ type: "user", message: { role: "user", content } });
        result = await until(({ type }) => type === "result");
      }
      return result.session_id;
    },
  },
  codex: {
    command: "codex app-server",
    async talk(child, texts, cwd) {
      const { send, until, request } = connect(child);
      await request("initialize", { clientInfo: { name: "editor", version: "1" } });
      send({ method: "initialized" });
      const { thread } = await request("thread/start", {
        cwd,
        approvalPolicy: "never",
        sandbox: "read-only",
      });
      for (const text of texts) {
        await request("turn/start", { threadId: thread.id, input: [{ type: "text", text }] });
        await until(({ method, params }) => method === "turn/completed" && params.threadId === thread.id);
      }
      return thread.id;
    },
  },
  opencode: {
    command: "opencode acp",
    async talk(child, texts, cwd) {
      const { request } = connect(child);
      await request("initialize", { protocolVersion: 1, clientCapabilities: {} });
      const { sessionId } = await request("session/new", { cwd, mcpServers: [] });
      for (const text of texts)
        await request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
      return sessionId;
    },
  },
};
