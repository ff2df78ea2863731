import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** An npm registry on loopback that takes publications, and serves only those. */
export async function emptyRegistry() {
  const packages = new Map();
  const tarballs = new Map();
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url).slice(1);
    if (tarballs.has(path)) return response.end(tarballs.get(path));
    response.setHeader("content-type", "application/json");
    if (request.method !== "PUT")
      return response.writeHead(packages.has(path) ? 200 : 404).end(JSON.stringify(packages.get(path) ?? {}));

    const { _attachments: attachments, ...published } = await json(request);
    const [[version, manifest]] = Object.entries(published.versions);
    const file = `${path}/-/${version}.tgz`;
    tarballs.set(file, Buffer.from(Object.values(attachments)[0].data, "base64"));
    manifest.dist.tarball = `${url}/${file}`;
    packages.set(path, { ...published, versions: { ...packages.get(path)?.versions, [version]: manifest } });
    response.writeHead(201).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, packages, close: () => server.close().closeAllConnections() };
}
