import { fork } from "node:child_process";
import { once } from "node:events";
import { benchFile } from "../paths.js";
import type * as jobs from "./jobs/index.js";

type Jobs = typeof jobs;

/** A process of its own, so that no contestant pays for another's heap. It inherits flags such as `--cpu-prof`. */
export class JobProcess {
  private readonly child = fork(benchFile("dist/speed-worker.js"), {
    execArgv: [...process.execArgv, "--expose-gc", "--max-old-space-size=6144"],
  });
  private readonly exited = once(this.child, "exit");

  async run<Job extends keyof Jobs>(
    job: Job,
    ...args: Parameters<Jobs[Job]>
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    this.child.send({ job, args });
    const [reply] = await Promise.race([once(this.child, "message"), this.exited.then(() => [])]);
    if (!reply) throw new Error(`A worker ended during ${job}(${JSON.stringify(args).slice(1, -1)}).`);
    return reply.result;
  }

  async end(): Promise<void> {
    if (this.child.connected) this.child.disconnect();
    await this.exited;
  }
}

export async function inNewProcess<Job extends keyof Jobs>(
  job: Job,
  ...args: Parameters<Jobs[Job]>
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const worker = new JobProcess();
  try {
    return await worker.run(job, ...args);
  } finally {
    await worker.end();
  }
}
