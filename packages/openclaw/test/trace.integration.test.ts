import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { loadOpenClawPlugin } from "../src/index.js";
import { longMessage } from "./live/conversation.js";
import { OVERFLOW } from "./live/mock.js";
import { NEWER, OLDER, startOpenClaw } from "./live/openclaw.js";
import { readLines, strictHost, tempFolder, TOOL_ROUND, TRACER } from "./support.js";

const REQUESTS = [longMessage("plain"), longMessage("tool"), "And now?"];

async function traceInOpenClaw(release, config) {
  const openClaw = await startOpenClaw(release);
  onTestFinished(() => openClaw.close());
  openClaw.link("tracer", TRACER, config);
  if (release === NEWER) await openClaw.startGateway();
  await openClaw.say(REQUESTS[0]);
  await openClaw.say(REQUESTS[1], { tool: "read", arguments: { path: "note.txt" } });
  const [, retry] = await openClaw.say(REQUESTS[2], OVERFLOW);
  expect(retry.text).toContain("TRACED");
  await openClaw.stopGateway();
  return readLines(config.file);
}

async function traceInOurHost(config) {
  const model = { id: "m", contextWindow: 32_000 };
  const { host } = strictHost(await loadOpenClawPlugin(TRACER), { engineConfig: config, model });
  const session = await host.session("s");
  const options = { tools: [{ name: "read" }], model };
  const answers = [["Noted."], [TOOL_ROUND, "Noted."], [OVERFLOW, "Noted."]];

  for (const [index, content] of REQUESTS.entries()) {
    const script = answers[index];
    await session.turn({ role: "user", content }, async () => {
      while (script.length > 0) {
        const answer = await session.call(() => {
          const next = script.shift();
          if (next.error)
            throw Object.assign(new Error(next.error.message), { status: 400, error: next.error });
          return next;
        }, options);
        await session.append(typeof answer === "string" ? { role: "assistant", content: answer } : answer);
      }
    });
  }
  await host.dispose();
  return readLines(config.file);
}

/** Takes out of OpenClaw's trace the calls that docs/openclaw.md lists as its own. */
function withoutListedCalls(trace, release) {
  const isCall = (index, call) => trace[index]?.call === call;
  const compactAt = trace.findIndex(({ call }) => call === "compact");
  return trace.filter(({ call }, index) => {
    if (call === "factory") return index === 0;
    if (call === "dispose") return index === trace.length - 1;
    // Each attempt opens with a maintain and an extra assemble; a retry also with a bootstrap.
    if (call === "maintain" && isCall(index - 1, "bootstrap")) return false;
    if (call === "assemble" && (isCall(index - 1, "factory") || isCall(index - 2, "bootstrap"))) return false;
    if (call === "bootstrap") return isCall(index - 1, "factory");
    // The older release delivers the failed attempt, and then the request a second time.
    return release === NEWER || ![compactAt - 2, compactAt - 1, compactAt + 5].includes(index);
  });
}

function keysByCall(trace) {
  const keys = {};
  for (const entry of trace) keys[entry.call] = new Set([...(keys[entry.call] ?? []), ...entry.keys]);
  return keys;
}

/** Each key that only one of the two hosts passes, as docs/openclaw.md lists them. */
const LISTED_KEYS = {
  [NEWER]: {
    onlyOurs: ["assemble runtimeContext", "commitTurn runtimeSettings", "compact sessionFile"],
    onlyTheirs: [],
  },
  [OLDER]: {
    onlyOurs: [
      "afterTurn autoCompactionSummary",
      "afterTurn sessionTarget",
      "assemble runtimeContext",
      "bootstrap runtimeContext",
      "bootstrap sessionTarget",
      "compact agentId",
      "compact sessionTarget",
      "maintain abortSignal",
      "maintain sessionTarget",
    ],
    onlyTheirs: [],
  },
};

it.each([
  [NEWER, []],
  [OLDER, ["commitTurn"]],
])("a plugin gets the same calls in OpenClaw %s and in our host", async (release, without) => {
  const folder = tempFolder();
  const ours = await traceInOurHost({ file: join(folder, "ours.jsonl"), without });
  const theirs = await traceInOpenClaw(release, { file: join(folder, "theirs.jsonl"), without });

  const calls = (trace) => trace.map(({ call }) => call);
  expect.soft(calls(ours)).toEqual(calls(withoutListedCalls(theirs, release)));

  const only = (one, other) =>
    Object.entries(one)
      .flatMap(([call, keys]) =>
        [...keys].filter((key) => !other[call]?.has(key)).map((key) => `${call} ${key}`),
      )
      .sort();
  const [ourKeys, theirKeys] = [keysByCall(ours), keysByCall(theirs)];
  expect({ onlyOurs: only(ourKeys, theirKeys), onlyTheirs: only(theirKeys, ourKeys) }).toEqual(
    LISTED_KEYS[release],
  );
});
