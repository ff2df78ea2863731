// A scripted model that works through a project with the tools of whichever agent asks it.
import { objectsIn as walk } from "@ctxengine/conformance/providers/api";
import { outputOf } from "@ctxengine/test/provider/output";

export const ROUNDS = 40;
export const RULE = "Leave the folder vault-9 alone.";
export const TASK = `Go through every module. ${RULE}`;
export const NEXT = "Carry on with the next ones.";
export const AGAIN = "And what is left?";
const ERRAND = "Count the prices in the last module.";
/** What the model does in a round, besides printing a module. */
const PLAN = { 2: "search", 4: "subagent", 26: "search", 30: "recall", 34: "recallBeside" };
/** A turn ends after this round, and the work goes on once the user has said this. */
const PAUSES = { 14: NEXT, 22: AGAIN };

export const objectsIn = (value) => [...walk(value)];

function toolsOf({ tools = [], input = [] }) {
  const listed = [...tools, ...[input].flat().flatMap((item) => item.tools ?? [])];
  return listed.flatMap((tool) => tool.tools ?? tool).map((tool) => tool.name ?? tool.function?.name);
}

const hasShell = (body) => toolsOf(body).some((name) => /^(bash|exec)$/i.test(name));

/** For each thing that the model does, the call of each agent's tool for it. */
const CALLS = {
  print(round) {
    const command = `cat module${round}.py`;
    const input = { command, description: "Prints a module" };
    return {
      Bash: input,
      bash: input,
      exec: `text((await tools.exec_command({ cmd: "${command}" })).output);`,
    };
  },
  search: (round) => ({
    ToolSearch: { query: `select:${round === 2 ? "NotebookEdit" : "WebFetch"}`, max_results: 1 },
    exec: "text(ALL_TOOLS.map(({ name }) => name).join());",
  }),
  subagent() {
    const input = { description: "Count prices", prompt: ERRAND };
    return {
      Agent: { ...input, subagent_type: "general-purpose" },
      task: { ...input, subagent_type: "general" },
      spawn_agent: { task_name: "count", message: ERRAND, fork_turns: "none" },
    };
  },
  recall: () => ({ open_result: { call: "module1.py" } }),
};

function replyWith(calls, { api, body }, number) {
  const reply = {
    thinks:
      api === "responses" ||
      body.model.startsWith("deepseek") ||
      (body.thinking && body.thinking.type !== "disabled"),
    text: calls.length > 0 ? undefined : "Finished.",
    calls: calls.map(([name, input]) => ({
      name,
      input,
      ...(name === "spawn_agent" && { namespace: "collaboration" }),
    })),
  };
  return outputOf(api, reply, number);
}

/** Gives a strict provider's `answer`. Each request that it sees gets the `round` that it follows, or `isSubagent`. */
export function scriptedModel({ pauses }) {
  let [round, replies, subagentSteps] = [0, 0, 0];
  function callsFor(request) {
    const tools = toolsOf(request.body);
    const call = (kind, number = round) =>
      Object.entries(CALLS[kind](number)).filter(([name]) => tools.includes(name));
    if (!hasShell(request.body)) return [];
    request.isSubagent = !request.text.includes(RULE) && request.text.includes(ERRAND);
    if (request.isSubagent) return subagentSteps++ === 0 ? call("print", ROUNDS) : [];
    request.round = round;
    if (round === ROUNDS || (pauses && !request.text.includes(PAUSES[round] ?? ""))) return [];
    const kind = PLAN[++round];
    if (kind === "recallBeside") return [...call("print"), ...call("recall")];
    return kind && call(kind).length > 0 ? call(kind) : call("print");
  }
  return (request) => replyWith(callsFor(request), request, ++replies);
}

/** Gives the `answer` of a model that prints one module after another. */
export function printingModel(rounds) {
  let [round, replies] = [0, 0];
  return ({ api, body }) => {
    const print = hasShell(body) && round < rounds ? Object.entries(CALLS.print(++round)) : [];
    const calls = print.filter(([name]) => toolsOf(body).includes(name));
    return replyWith(calls, { api, body }, ++replies);
  };
}
