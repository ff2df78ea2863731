const MAX_IDENTIFIER_LENGTH = 300;
/** Latin and Cyrillic letters with the punctuation of paths and URLs. Other scripts end an identifier. */
const CHARACTER = String.raw`[\w\u00c0-\u024f\u0400-\u04ff@~./\\:#?=&%+$-]`;
/** Something that a plain word lacks. Searching for this first skips prose quickly. */
const HINT = String.raw`[\d_@/\\]|[.-][\w-]|[a-z][A-Z]|E[A-Z]{5}`;
const CANDIDATE = new RegExp(
  String.raw`\x60([^\x60\s]{2,80})\x60|(?:${HINT})${CHARACTER}*(?<=(${CHARACTER}+))`,
  "g",
);
const IDENTIFIER_FORMS = [
  /^#\d+$|^\+?\d[\d-]{3,}$|^\d+(?:\.\d+){2,}/, // ticket, long number, version or IP address
  /\w:\/\/./, // URL
  /^(?:~|\.{1,2}|\w:)?[/\\][\w.]|\w[/\\][^/\\]+[/\\]\w/, // path
  /\w\w[.@][a-zA-Z]\w/, // file, host, address or member
  /^(?=.*\d)(?!\d+(?:\.\d+)?-?[a-z]{1,7}$)(?=.*[a-zA-Z]).{4,}/, // letters with digits, but not "250ms"
  /\w_\w|[a-z]{2}[A-Z][a-z]/, // snake_case or camelCase
  /^E[A-Z]{5,}$|^[A-Z]{2,}-[A-Z]{2,}|^\w+(?:-\w+){2,}$|^--[a-z]/, // error code, key, slug or flag
];
const IDENTIFIER = new RegExp(IDENTIFIER_FORMS.map(({ source }) => source).join("|"));

/** A value in compact JSON. */
const JSON_STRING = /(?<=":)"(?:[^"\\\n]|\\.)*/g;

/** In JSON, such as a call's arguments, `\n` would join two names, and a Windows path has its backslashes doubled. */
function withoutEscapes(text: string): string {
  return text.replace(JSON_STRING, (json) =>
    json.replace(/\\(.)/g, (_, escaped) => (escaped === "\\" || escaped === "/" ? escaped : " ")),
  );
}

/** The paths, URLs, ids, error codes and code names in a text, each once, in order. */
export function findIdentifiers(text: string): string[] {
  const found = new Set<string>();
  const plain = text.includes("\\") ? withoutEscapes(text) : text;
  // `matchAll` copies the pattern, which takes longer than searching a sentence.
  for (let match; (match = CANDIDATE.exec(plain));) {
    const [, quoted, run = ""] = match;
    if (quoted) found.add(quoted);
    else if (run.length >= 3 && run.length <= MAX_IDENTIFIER_LENGTH) {
      const word = run.replace(/^[:?=&]+|[.:?=&\\-]+$/g, "");
      if (IDENTIFIER.test(word)) found.add(word);
    }
  }
  return [...found];
}
