import { type Line, type Lines, contiguousRuns } from "./lines.js";

/** Lines that are shown or left out together. */
export interface Piece {
  lines: Lines;
  /** With the line breaks. */
  characters: number;
  /** It opens or closes a block whose other end is not known. */
  isFragment: boolean;
  /** The opening and closing lines of a long block. */
  isFrame: boolean;
}

/** Short statements are joined up to this many lines. */
const PIECE_LINES = 8;
/** A longer block is divided into its frame, which is its opening and closing lines, and the pieces of its body. */
const BLOCK_LINES = 12;
const DEEPEST = 8;
const CONTINUES = /^\s*(?:[)\]}]|\{\s*$|<\/|\/?>|(?:end|fi|done|esac|else|elif|elsif|except|finally)\b)/;
const STRING_OR_COMMENT = /"(?:[^"\\]|\\.){0,300}"|'(?:[^'\\]|\\.){0,300}'|(?:^|\s)(?:\/\/|#) .*/g;
const BRACKET = /[()[\]{}]/;

/** What a line adds to the outline of its file. */
interface Row {
  line: Line;
  /** `BLANK`, or the column of its first character. */
  indent: number;
  /** The depth of brackets at its end and at its lowest, counted from its start. */
  depth: number;
  lowest: number;
}

const BLANK = -1;

function rowOf(line: Line): Row {
  let depth = 0;
  let lowest = 0;
  const code = BRACKET.test(line.text) ? line.text.replace(STRING_OR_COMMENT, "") : "";
  for (let at = 0; at < code.length; at++) {
    const character = code[at];
    if (character === "(" || character === "[" || character === "{") depth++;
    else if (character === ")" || character === "]" || character === "}") lowest = Math.min(lowest, --depth);
  }
  return { line, indent: line.text.search(/\S/), depth, lowest };
}

function isBalanced(rows: readonly Row[]): boolean {
  let depth = 0;
  for (const row of rows) {
    if (depth + row.lowest < 0) return false;
    depth += row.depth;
  }
  return depth === 0;
}

function pieceOf(rows: readonly Row[], isFrame = false): Piece {
  return {
    lines: rows.map(({ line }) => line),
    characters: rows.reduce((sum, { line }) => sum + line.text.length + 1, 0),
    isFragment: !isBalanced(rows),
    isFrame,
  };
}

/** Indentation tells where a statement ends in any language, and needs no parser for it. */
function statementsOf(rows: readonly Row[], indent: number): Row[][] {
  const statements: Row[][] = [];
  for (const row of rows) {
    const starts = row.indent === indent && !CONTINUES.test(row.line.text);
    if (starts || statements.length === 0) statements.push([row]);
    else statements.at(-1)!.push(row);
  }
  return statements;
}

function addBlock(pieces: Piece[], block: readonly Row[], indent: number, depth: number): void {
  const frame: Row[] = [];
  const bodies: Row[][] = [[]];
  for (const row of block) {
    const body = bodies.at(-1)!;
    const isFrame = row.indent === indent || (row.indent === BLANK && body.length === 0);
    (isFrame ? frame : body).push(row);
    if (isFrame && body.length > 0) bodies.push([]);
  }
  if (frame.length > 0) pieces.push(pieceOf(frame, true));
  for (const body of bodies) addStatements(pieces, body, depth + 1);
}

function addStatements(pieces: Piece[], rows: readonly Row[], depth: number): void {
  const indent = rows.reduce(
    (least, row) => (row.indent === BLANK ? least : Math.min(least, row.indent)),
    Infinity,
  );
  let joined: Row[] = [];
  function endPiece(): void {
    if (joined.length > 0) pieces.push(pieceOf(joined));
    joined = [];
  }
  for (const statement of statementsOf(rows, indent)) {
    const isWhole = isBalanced(statement);
    const hasBody = statement.some((row) => row.indent > indent);
    const isBlock = hasBody && depth < DEEPEST && (statement.length > BLOCK_LINES || !isWhole);
    if (isBlock || !isWhole || joined.length + statement.length > PIECE_LINES) endPiece();
    if (isBlock) addBlock(pieces, statement, indent, depth);
    else joined.push(...statement);
    if (!isWhole || (joined.length > 2 && joined.at(-1)!.indent === BLANK)) endPiece();
  }
  endPiece();
}

const known = new WeakMap<Lines, Piece[]>();

/** Divides a file's known lines into whole statements, so that an edit can quote what is shown. */
export function piecesOf(lines: Lines): Piece[] {
  let pieces = known.get(lines);
  if (!pieces) {
    known.set(lines, (pieces = []));
    for (const run of contiguousRuns(lines)) addStatements(pieces, run.map(rowOf), 0);
  }
  return pieces;
}
