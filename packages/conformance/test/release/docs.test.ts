import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesIn, PAGES, PUBLISHED, read, ROOT } from "@ctxengine/test/workspace";
import { expect, it } from "vitest";

const prose = (page) => read(page).replace(/^```.*?^```/gms, "");

function anchorsOf(page) {
  return Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

it.each(PAGES)("%s has no broken link", (page) => {
  const broken = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

it.each(PUBLISHED)("$name has a README that serves in a registry", ({ folder, manifest }) => {
  const readme = read(folder, "README.md");
  expect(readme).toMatch(new RegExp(`npm install .*${manifest.name}`));
  expect(readme).not.toContain("](../");
  expect(readme.match(/docs\/[\w/-]+\.md/g)?.filter((page) => !PAGES.includes(page))).toEqual([]);
});

it.each(PUBLISHED)("$name pins the SDK if it uses the SDK's internals", ({ folder, manifest }) => {
  const usesInternals = filesIn(join(folder, "src"), ".ts").some((file) =>
    read(file).includes('from "@ctxengine/plugin-sdk/internal"'),
  );
  expect(!usesInternals || manifest.dependencies["@ctxengine/plugin-sdk"] === "workspace:*").toBe(true);
});

it("gives a cause and a remedy for each error code", () => {
  const codes = read("packages/core/src/errors.ts").match(/(?<=\| ")[A-Z_]+/g);
  const entries = read("docs/errors.md").match(/(?<=^\| `)[A-Z_]+(?=` +\| +[^ |][^|]*\| +[^ |])/gm);
  expect(entries.toSorted()).toEqual(codes.toSorted());
});

it("names only tests that exist as holding the architecture's guarantees", () => {
  const named = read("docs/architecture.md").match(/(?<=`)[\w-]+\/[\w/.-]+\.test\.ts(?=`)/g);
  const exists = (name) =>
    ["packages", "engines"].some((parent) => existsSync(join(ROOT, parent, name.replace("/", "/test/"))));
  expect(named.length).toBeGreaterThan(9);
  expect(named.filter((name) => !exists(name))).toEqual([]);
});
