import { type Line, type Lines, stretchesOf } from "./lines.js";

/** Lines that are shown or left out together. */
export interface Piece {
  lines: Lines;
  /** It opens or closes a block whose other end is not known. */
  isFragment: boolean;
  /** The opening and closing lines of a long block. */
  isFrame?: boolean;
}

/** Short statements are joined up to this many lines. */
const PIECE_LINES = 8;
/** A longer block is divided into its frame, which is its opening and closing lines, and the pieces of its body. */
const BLOCK_LINES = 12;
const DEEPEST = 8;
const CONTINUES = /^\s*(?:[)\]}]|\{\s*$|<\/|\/?>|(?:end|fi|done|esac|else|elif|elsif|except|finally)\b)/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.){0,300}"|'(?:[^'\\]|\\.){0,300}'|(?:^|\s)(?:\/\/|#) .*/g;

const isBlank = ({ text }: Line): boolean => text.trim() === "";
const indentOf = ({ text }: Line): number => text.search(/\S/);

function isBalanced(lines: Lines): boolean {
  let depth = 0;
  for (const { text } of lines) {
    for (const bracket of text.replace(STRING_OR_COMMENT, "").match(/[()[\]{}]/g) ?? []) {
      depth += "([{".includes(bracket) ? 1 : -1;
      if (depth < 0) return false;
    }
  }
  return depth === 0;
}

/** Indentation tells where a statement ends in any language, and needs no parser for it. */
function statementsOf(lines: Lines, indent: number): Lines[] {
  const statements: Line[][] = [];
  for (const line of lines) {
    const starts = indentOf(line) === indent && !CONTINUES.test(line.text);
    if (starts || statements.length === 0) statements.push([]);
    statements.at(-1)!.push(line);
  }
  return statements;
}

function framed(block: Lines, indent: number, depth: number): Piece[] {
  const frame: Line[] = [];
  const bodies: Line[][] = [[]];
  for (const line of block) {
    const isFrame = indentOf(line) === indent || (isBlank(line) && bodies.at(-1)!.length === 0);
    (isFrame ? frame : bodies.at(-1)!).push(line);
    if (isFrame && bodies.at(-1)!.length > 0) bodies.push([]);
  }
  const inner = bodies.flatMap((body) => divided(body, depth + 1));
  return frame.length > 0
    ? [{ lines: frame, isFragment: !isBalanced(frame), isFrame: true }, ...inner]
    : inner;
}

function divided(lines: Lines, depth: number): Piece[] {
  const indent = lines.reduce(
    (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))),
    Infinity,
  );
  const pieces: Piece[] = [];
  let open: Line[] | undefined;
  for (const statement of statementsOf(lines, indent)) {
    const isWhole = isBalanced(statement);
    const hasBody = statement.some((line) => indentOf(line) > indent);
    if (hasBody && depth < DEEPEST && (statement.length > BLOCK_LINES || !isWhole)) {
      pieces.push(...framed(statement, indent, depth));
      open = undefined;
    } else if (isWhole && open && open.length + statement.length <= PIECE_LINES) {
      open.push(...statement);
    } else {
      open = [...statement];
      pieces.push({ lines: open, isFragment: !isWhole });
    }
    if (open && (!isWhole || (open.length > 2 && isBlank(open.at(-1)!)))) open = undefined;
  }
  return pieces;
}

const known = new WeakMap<Lines, Piece[]>();

/** Divides a file's known lines into whole statements, so that an edit can quote what is shown. */
export function piecesOf(lines: Lines): Piece[] {
  if (!known.has(lines))
    known.set(
      lines,
      stretchesOf(lines).flatMap((stretch) => divided(stretch, 0)),
    );
  return known.get(lines)!;
}
