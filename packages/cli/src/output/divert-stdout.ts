/** Sends whatever is printed during `work` to standard error, so that a plugin cannot corrupt a command's output. */
export async function divertStdout<Result>(work: () => Promise<Result>): Promise<Result> {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  try {
    return await work();
  } finally {
    stdout.write = write;
  }
}
