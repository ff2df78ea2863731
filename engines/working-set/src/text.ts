/** A final line break ends the last line; it does not start another. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** One line of at most `most` characters. */
export function oneLine(text: string, most: number): string {
  const line = text
    .slice(0, most * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length <= most ? line : `${line.slice(0, most - 1).toWellFormed()}…`;
}

/** Whether a line says enough to be told from others, unlike a brace or an `else`. */
export function isDistinctive(line: string): boolean {
  return line.trim().length >= 10;
}

/** In a fence that nothing in the text can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

export function section(title: string, body: string): string {
  return body && `## ${title}\n${body}`;
}

/** Without what a listing, a search or a patch puts before it. */
export function bareLine(line: string): string {
  return line.replace(/^\s*(?:[^\s:]{1,300}[:-])?\d+[→\t:|-]|^\+/, "").trim();
}

export function headAndTail(text: string, most: number, gap: string): string {
  return text.length <= most ? text : (text.slice(0, most / 2) + gap + text.slice(-most / 2)).toWellFormed();
}
