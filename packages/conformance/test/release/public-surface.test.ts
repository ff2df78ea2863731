import { createProgram } from "@ctxengine/cli/program";
import { hostConfigJsonSchema } from "@ctxengine/core";
import { PUBLISHED, read } from "@ctxengine/test/workspace";
import { expect, it } from "vitest";

const LISTED = /^export (?:type )?\{([^}]*)\}/gm;
const DECLARED =
  /^export (?:declare )?(?:abstract )?(?:(default)|(?:function|const|class|interface|type) (\w+))/gm;

function exportedNames(declarations) {
  expect(declarations, "Export by name.").not.toMatch(/^export (type )?\*/m);
  const listed = [...declarations.matchAll(LISTED)].flatMap(
    ([, list]) => list.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  return [...listed, ...Array.from(declarations.matchAll(DECLARED), (match) => match[1] ?? match[2])];
}

function exportsOf({ folder, manifest }) {
  return Object.entries(manifest.exports)
    .filter(([, target]) => target.types)
    .flatMap(([path, { types }]) =>
      exportedNames(read(folder, types)).map((name) => `export ${manifest.name}${path.slice(1)} ${name}`),
    );
}

function flagsOf(command, parents = "command") {
  const name = `${parents} ${command.name()}`;
  return [
    name,
    ...command.options.map(({ flags }) => `${name} ${flags}`),
    ...command.commands.flatMap((child) => flagsOf(child, name)),
  ];
}

function keysOf(schema, prefix) {
  const properties = Object.entries(schema.properties ?? {});
  if (schema.additionalProperties?.properties) properties.push(["*", schema.additionalProperties]);
  return properties.flatMap(([key, child]) => [prefix + key, ...keysOf(child, `${prefix}${key}.`)]);
}

// A line that leaves the record breaks somebody's program. Record new ones with `pnpm test --update`.
it("has the exports, flags and config keys of its record", async () => {
  const engines = PUBLISHED.filter(({ manifest }) => manifest.openclaw);
  const lines = [
    ...PUBLISHED.flatMap(exportsOf),
    ...flagsOf(createProgram()),
    ...keysOf(hostConfigJsonSchema(), "config host "),
    ...engines.flatMap(({ name, folder }) =>
      keysOf(JSON.parse(read(folder, "openclaw.plugin.json")).configSchema, `config ${name} `),
    ),
  ];
  await expect(`${[...new Set<string>(lines)].toSorted().join("\n")}\n`).toMatchFileSnapshot(
    "public-surface.txt",
  );
});
