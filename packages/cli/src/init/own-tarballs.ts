import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * The tarballs beside the one, or in the checkout, that the command at `file` was installed from.
 * A registry need not have those versions.
 */
export function ownTarballs(file: string = fileURLToPath(import.meta.url)): string | undefined {
  const [project = "", installed] = file.split(`${sep}node_modules${sep}`);
  const manifest = join(project, "package.json");
  if (installed === undefined || !existsSync(manifest)) return undefined;
  const { dependencies, devDependencies } = JSON.parse(readFileSync(manifest, "utf8").trim());
  const { "@ctxengine/cli": tarball, ctxengine: checkout } = { ...dependencies, ...devDependencies };
  if (/^file:.*\.tgz$/.test(tarball)) return dirname(resolve(project, tarball.slice("file:".length)));
  if (!checkout?.startsWith("git+file:")) return undefined;
  return join(fileURLToPath(checkout.slice("git+".length)), "tarballs");
}
