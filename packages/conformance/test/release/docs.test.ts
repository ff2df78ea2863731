import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { PAGES, read, ROOT } from "./workspace.js";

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

it("gives a cause and a remedy for each error code", () => {
  const codes = read("packages/core/src/errors.ts").match(/(?<=\| ")[A-Z_]+/g);
  const entries = read("docs/errors.md").match(/(?<=^\| `)[A-Z_]+(?=` +\| +[^ |][^|]*\| +[^ |])/gm);
  expect(entries.toSorted()).toEqual(codes.toSorted());
});
