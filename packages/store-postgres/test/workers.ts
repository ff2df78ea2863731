import { fork } from "node:child_process";
import { onTestFinished } from "vitest";

/** Starts `worker.mjs`, on the built packages. A job that it dies with answers `{ error: { code: "KILLED" } }`. */
export async function startWorker(storeOptions) {
  const child = fork(new URL("worker.mjs", import.meta.url), [JSON.stringify(storeOptions)], {
    execArgv: [],
  });
  const killed = { error: { code: "KILLED" } };
  const jobs = new Map();
  let tickets = 0;
  const exited = new Promise((resolve) => child.on("exit", resolve)).then(() => {
    for (const settle of jobs.values()) settle(killed);
  });
  const signalled = (name) =>
    new Promise((resolve, reject) => {
      child.on("message", (message) => message[name] && resolve());
      child.on("exit", () => reject(new Error(`The worker ended before it was ${name}.`)));
    });
  const kill = () => (child.kill("SIGKILL"), exited);
  let isTestOver = false;
  onTestFinished(() => ((isTestOver = true), kill()));
  child.on("message", ({ ticket, ...outcome }) => {
    jobs.get(ticket)?.(outcome);
    jobs.delete(ticket);
  });
  await signalled("ready");
  return {
    kill,
    signal: (name) => child.kill(name),
    paused: () => signalled("paused"),
    serve: (job) =>
      new Promise((resolve) => {
        // After a failure, callers that retry would spin for ever.
        if (isTestOver) throw new Error("The test is over.");
        jobs.set(++tickets, resolve);
        child.send({ ...job, ticket: tickets }, (error) => error && resolve(killed));
      }),
  };
}
