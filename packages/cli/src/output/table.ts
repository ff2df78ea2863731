import Table from "cli-table3";

const EDGES =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";

/** A table with no lines, whose first column is text and whose others are figures. */
export function plainTable(heads: string[], rows: string[][]): string {
  const table = new Table({
    chars: { ...Object.fromEntries(EDGES.split(" ").map((edge) => [edge, ""])), middle: "  " },
    style: { border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: heads.map((_, index) => (index === 0 ? "left" : "right")),
  });
  table.push(
    heads.map((content) => ({ content, vAlign: "bottom" as const })),
    ...rows,
  );
  return table.toString().replace(/ +$/gm, "");
}
