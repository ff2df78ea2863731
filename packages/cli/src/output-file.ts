import { mkdir, open, stat, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";

/** Opens a file to write, with its folder, unless it is the very file that is being read. */
export async function openOutput(path: string, input?: string): Promise<FileHandle> {
  const [target, source] = await Promise.all(
    [path, input].map(async (file) => file && stat(file, { bigint: true }).catch(() => undefined)),
  );
  if (target && source && target.dev === source.dev && target.ino === source.ino) {
    throw new Error(`${path} is the file that is being read. Name another file for the output.`);
  }
  await mkdir(dirname(path), { recursive: true });
  return open(path, "w");
}
