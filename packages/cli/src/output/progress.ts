import { Presets, SingleBar } from "cli-progress";

/** Runs `work` under a bar on standard error, which shows only on a terminal and is cleared at the end. */
export async function withProgress<Result>(
  label: string,
  total: number,
  work: (step: () => void) => Promise<Result>,
): Promise<Result> {
  const format = "{label} {bar} {value}/{total}";
  const bar = new SingleBar(
    { format, barsize: 30, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  bar.start(total, 0, { label });
  try {
    return await work(() => bar.increment());
  } finally {
    bar.stop();
  }
}
