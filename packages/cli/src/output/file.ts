import { access, constants, type FileHandle, mkdir, open, stat } from "node:fs/promises";
import { dirname } from "node:path";

export interface Output extends AsyncDisposable {
  write(text: string): Promise<void>;
}

/**
 * Prepares a file for writing and creates its folder. It is an error if it is the `input` file. The file is not
 * touched until the first write, so a command that fails early leaves an older one as it was.
 */
export async function openOutput(path: string, input?: string): Promise<Output> {
  const [target, source] = await Promise.all(
    [path, input].map(async (file) => file && stat(file, { bigint: true }).catch(() => undefined)),
  );
  if (target && source && target.dev === source.dev && target.ino === source.ino) {
    throw new Error(`${path} is the file that is being read. Name another file for the output.`);
  }
  if (target && target.isDirectory()) throw new Error(`${path} is a folder. Name a file for the output.`);
  await mkdir(dirname(path), { recursive: true });
  await access(target ? path : dirname(path), constants.W_OK);
  let file: FileHandle | undefined;
  return {
    async write(text) {
      file ??= await open(path, "w");
      await file.appendFile(text);
    },
    [Symbol.asyncDispose]: async () => file?.close(),
  };
}
