import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The installed folder of each package that `folder` needs at run time, by name. */
function dependenciesOf(folder, found = new Map()) {
  for (const name of Object.keys(manifestOf(folder).dependencies ?? {})) {
    if (found.has(name)) continue;
    const places = createRequire(join(folder, "/")).resolve.paths(name);
    found.set(name, realpathSync(places.map((place) => join(place, name)).find(existsSync)));
    dependenciesOf(found.get(name), found);
  }
  return found;
}

/** Answers npm with those packages and no others, so that a plugin installs with no network. */
export function localRegistry(folder, url) {
  const served = dependenciesOf(folder);
  return (request, response) => {
    const [, name, isTarball] = /^\/(.*?)(\/-\/package\.tgz)?$/.exec(decodeURIComponent(request.url));
    const installed = served.get(name);
    if (!installed) return response.writeHead(404).end("{}");
    if (isTarball) {
      const tar = [
        "-cz",
        "--hard-dereference",
        "--exclude=node_modules",
        "-C",
        dirname(installed),
        basename(installed),
      ];
      return response.end(execFileSync("tar", tar, { maxBuffer: Infinity }));
    }
    const manifest = manifestOf(installed);
    const versions = {
      [manifest.version]: { ...manifest, dist: { tarball: `${url}/${name}/-/package.tgz` } },
    };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ name, "dist-tags": { latest: manifest.version }, versions }));
  };
}
