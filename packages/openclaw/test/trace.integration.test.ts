import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "@ctxengine/plugin-sdk";
import { readJsonLines, tempFolder } from "@ctxengine/test/files";
import { LONG } from "@ctxengine/test/long";
import { longMessage } from "@ctxengine/test/openclaw/conversation";
import { OVERFLOW } from "@ctxengine/test/openclaw/mock";
import { NEWER, OLDER, startOpenClaw } from "@ctxengine/test/openclaw/openclaw";
import { TRACER } from "@ctxengine/test/openclaw/plugins";
import { expect, it, onTestFinished } from "vitest";
import { loadOpenClawPlugin } from "../src/index.js";
import { strictHost, TOOL_ROUND } from "./support.js";

const OF_THE_TOOL = /^(api|tool|subagent\..*)$/;
const REQUESTS = [longMessage("plain"), longMessage("tool"), "And now?"];

async function traceInOpenClaw(release, config) {
  const openClaw = await startOpenClaw(release, { tools: ["delegate"] });
  onTestFinished(() => openClaw.close());
  openClaw.link("tracer", TRACER, config);
  if (release === NEWER) await openClaw.startGateway();
  await openClaw.say(REQUESTS[0]);
  await openClaw.say(REQUESTS[1], { tool: "read", arguments: { path: "note.txt" } });
  const [, retry] = await openClaw.say(REQUESTS[2], OVERFLOW);
  expect(retry.text).toContain("TRACED");
  const { length } = readJsonLines(config.file);
  // Only a gateway runs subagents.
  if (release === NEWER) {
    const requests = await openClaw.say("Delegate.", { tool: "delegate", arguments: {} }, "SUMMARY");
    expect(requests.at(-1).messages.at(-1).text).toContain("SUMMARY");
  }
  await openClaw.stopGateway();
  const trace = readJsonLines(config.file);
  return {
    turns: trace.slice(0, length),
    all: [...trace.slice(0, length), ...trace.filter(({ call }) => OF_THE_TOOL.test(call))],
  };
}

async function traceInOurHost(config, withSubagent) {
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
  const { length } = readJsonLines(config.file);
  if (withSubagent) expect(textOf(await session.runTool({ id: "c", name: "delegate" }))).toContain("SUMMARY");
  await host.dispose();
  const all = readJsonLines(config.file);
  return { turns: all.slice(0, length), all };
}

/** Takes out of OpenClaw's trace the calls that docs/openclaw.md lists as its own. */
function withoutListedCalls(trace, release) {
  const isCall = (index, call) => trace[index]?.call === call;
  const compactAt = trace.findIndex(({ call }) => call === "compact");
  return trace.filter(({ call }, index) => {
    if (call === "factory") return index === 0;
    if (call === "dispose") return false;
    // Each attempt opens with a maintain and an extra assemble; a retry also with a bootstrap.
    if (call === "maintain" && isCall(index - 1, "bootstrap")) return false;
    if (call === "assemble" && (isCall(index - 1, "factory") || isCall(index - 2, "bootstrap"))) return false;
    if (call === "bootstrap") return isCall(index - 1, "factory");
    // The older release delivers the failed attempt, and then the request a second time.
    return release === NEWER || ![compactAt - 2, compactAt - 1, compactAt + 5].includes(index);
  });
}

/** The fields that one trace has and the other lacks in the same call. */
function onlyIn(one, other) {
  const namesIn = (trace) =>
    new Set(trace.flatMap(({ call, fields }) => Object.keys(fields).map((field) => `${call} ${field}`)));
  const known = namesIn(other);
  return [...namesIn(one)].filter((name) => !known.has(name));
}

/** The rows of the docs' table of missing fields, as "holder field". */
function listedInDocs() {
  const docs = readFileSync(new URL("../../../docs/openclaw.md", import.meta.url), "utf8");
  const [, table] = /### Fields that only OpenClaw gives\n([^]*?)\n##/.exec(docs);
  return table.split("\n").flatMap((row) => {
    const [holders = [], fields = []] = row
      .split("|")
      .slice(1, 3)
      .map((cell) => cell.match(/(?<=`)[\w.]+(?=`)/g) ?? []);
    return holders.flatMap((holder) => fields.map((field) => `${holder} ${field}`));
  });
}

it.each([[NEWER, []], ...(LONG ? [[OLDER, ["commitTurn"]]] : [])])(
  "a plugin gets the same calls and fields in OpenClaw %s and in our host",
  async (release, without) => {
    const folder = tempFolder();
    const ours = await traceInOurHost({ file: join(folder, "ours.jsonl"), without }, release === NEWER);
    const theirs = await traceInOpenClaw(release, { file: join(folder, "theirs.jsonl"), without });

    const calls = (trace) => trace.map(({ call }) => call);
    expect.soft(calls(ours.turns)).toEqual(calls(withoutListedCalls(theirs.turns, release)));

    const listed = listedInDocs();
    const missing = onlyIn(theirs.all, ours.all).map((name) =>
      name.replace(/^\S+ (runtimeContext|runtimeSettings|admission|terminal)\./, "$1 "),
    );
    expect([...new Set(missing)].filter((name) => !listed.includes(name))).toEqual([]);

    const runOf = ({ turns }) => turns.find(({ call }) => call === "compact").fields;
    for (const field of ["force", "compactionTarget", "runtimeContext.model", "runtimeContext.trigger"])
      expect(runOf(ours)[field]).toBe(runOf(theirs)[field]);
  },
);

it.runIf(LONG)("both hosts pass over an engine that has commitTurn and declares no semantics", async () => {
  const config = { file: join(tempFolder(), "calls.jsonl"), info: { transcriptSemantics: {} } };
  const openClaw = await startOpenClaw(NEWER);
  onTestFinished(() => openClaw.close());
  openClaw.link("tracer", TRACER, config);
  const [request] = await openClaw.say("Hello.");
  expect(request.text).not.toContain("TRACED");

  const engine = await loadOpenClawPlugin(TRACER);
  const { host } = strictHost(engine, { engineConfig: config, strict: false });
  const session = await host.session("s");
  const prompt = await session.turn({ role: "user", content: "Hello." }, () => session.assemble());
  expect([prompt.engine, host.health().quarantined]).toEqual(["legacy", []]);
  expect(new Set(readJsonLines(config.file).map(({ call }) => call))).toEqual(
    new Set(["factory", "dispose"]),
  );
});
