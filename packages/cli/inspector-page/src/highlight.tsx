import type { JSX } from "preact";

/** Past this many, marks would only slow a long text down. */
const MAX_MARKS = 200;

export function Highlight({ text, pattern }: { text: string; pattern: RegExp | undefined }): JSX.Element {
  const pieces = pattern ? text.split(pattern) : [text];
  return (
    <>
      {pieces.slice(0, 2 * MAX_MARKS).map((piece, index) => (index % 2 ? <mark>{piece}</mark> : piece))}
      {pieces.slice(2 * MAX_MARKS).join("")}
    </>
  );
}
