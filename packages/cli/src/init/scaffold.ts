import { existsSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { DEFAULT_CONTEXT_ENGINE_ID } from "@ctxengine/plugin-sdk/internal";
import { ownTarballs } from "./own-tarballs.js";
import { projectFiles } from "./project.js";
import { sourceFiles } from "./source.js";

const PACKAGE_NAME = /^(?:@[a-z\d][a-z\d._-]*\/)?[a-z\d][a-z\d._-]{0,99}$/;
const TARBALL = /^ctxengine-([a-z-]+)-\d+\.\d+\.\d+.*\.tgz$/;
/** The kit, the SDK and what those depend on. */
const NEEDED = ["conformance", "core", "legacy-engine", "plugin-sdk"];

/** Maps each needed package's name to the address of its newest tarball. */
async function findTarballs(folder: string): Promise<Record<string, string>> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  const files = names.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const entries = NEEDED.map((name) => {
    const file = files.findLast((candidate) => TARBALL.exec(candidate)?.[1] === name);
    if (!file)
      throw new Error(
        `${folder} has no tarball of @ctxengine/${name}. Make them with "pnpm tarballs" in a checkout.`,
      );
    return [`@ctxengine/${name}`, `file:${resolve(folder, file)}`] as const;
  });
  return Object.fromEntries(entries);
}

/** The folder that this command was installed from, if it has all the tarballs that are needed. */
export async function defaultTarballs(): Promise<string | undefined> {
  const folder = ownTarballs();
  return folder && (await findTarballs(folder).catch(() => undefined)) ? folder : undefined;
}

/** Writes the package into a new or empty folder, and returns that folder. */
export async function scaffold(target: string, { packages }: { packages?: string } = {}): Promise<string> {
  const isScoped = target.startsWith("@");
  const folder = resolve(isScoped ? basename(target) : target);
  const id = basename(folder);
  const name = isScoped ? target : id;
  if (!PACKAGE_NAME.test(name)) {
    throw new Error(
      `"${name}" cannot name a package. Use lower-case letters, digits and hyphens, as in my-engine.`,
    );
  }
  if (id === DEFAULT_CONTEXT_ENGINE_ID)
    throw new Error(`"${id}" is the built-in engine's id. Choose another name.`);
  if (existsSync(folder) && (await readdir(folder)).some((file) => file !== ".git")) {
    throw new Error(`${folder} is not empty. Choose another name, or empty it.`);
  }

  const tarballs = packages === undefined ? undefined : await findTarballs(packages);
  for (const [file, text] of Object.entries({ ...projectFiles(name, tarballs), ...sourceFiles(name, id) })) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), text);
  }
  return folder;
}
