/** The token counts that an error states. */
export interface Figures {
  limit?: number;
  input?: number;
  output?: number;
  /** A requested size that may hold the output too. */
  total?: number;
}

type Name = keyof Figures;

/** The name of an output cap in any API. */
export const OUTPUT_PARAMETER = String.raw`(?:max(?:imum)?[_ ]?(?:new|output|completion|gen)[_ ]?(?:tokens?|len)|max_?tokens(?:_to_sample)?|num_predict|n_predict)`;

const PLACEHOLDER = /\{(limit|input|output|total)\}/g;

/** `{name}` captures a count, which is never part of a model's name, a version or an id. */
function phrase(source: string): RegExp {
  return new RegExp(
    source
      .replaceAll("{cap}", OUTPUT_PARAMETER)
      .replace(PLACEHOLDER, String.raw`(?<![a-z\d_.-])(?<$1>\d{1,9}k?)(?![a-z\d%]|[.-]\d)`),
  );
}

/** The first phrase to give a figure wins, so the more telling ones come first. */
const PHRASES = [
  // Arithmetic.
  String.raw`{input} \+ {output} > {limit}`,
  String.raw`{output} > {limit} - {input}`,
  String.raw`{cap}\W{1,3}{output}\W{0,2}> {limit}`,
  String.raw`(?<!{cap}\W{1,3}){input}(?: tokens)?\)? >=? (?:[a-z_]{1,20}: )?{limit}`,
  String.raw`range (?:of [a-z_ ]{1,30})?(?:should be|must be|is|of)? ?[\[(]\d, ?{limit}\]`,
  String.raw`(?:between|from) \d(?: \(inclusive\))? (?:and|to) {limit}(?! \(exclusive)`,

  // The output.
  String.raw`{output} (?:tokens )?(?:in|for) the (?:completion|output)`,
  String.raw`{output} (?:output|completion) tokens`,
  String.raw`(?<!<= |than |limit |of ){output} {cap}`,
  String.raw`{cap}(?: is too large| value of| of| is)?[ :=(]{1,3}{output}`,

  // The input.
  String.raw`{input} (?:tokens )?(?:in|from) (?:the|your) (?:input )?(?:messages|prompt)(?!, \d+ in the (?:functions|tools))`,
  String.raw`{input} of text input(?!, \d+ of)`,
  String.raw`(?<!maximum of |most |limit of |limit is |only |up to |supports ){input} (?:inputs?|prompt) tokens`,
  String.raw`(?:n_prompt_tokens|n_keep): {input}`,
  String.raw`(?:resulted in|contains|has|have|you passed|you sent|you provided) (?:about |at least |approximately )?{input} tokens`,
  String.raw`(?<!max |maximum |max_|maximum allowed |allowed )\b(?:input|prompt|request|messages?)s?(?:[ _](?:tokens?|length|size|count))*(?: is too long| is| of| was| with)?[ :=(]{1,3}(?:length |total length |estimated |about |~)?{input}`,
  String.raw`(?:current (?:length|size)|actual(?: length)?|given|got|received)(?: is)?[ :=]{1,2}{total}`,
  String.raw`requested(?: a total of| about| token count of)?[ :=]{1,2}{total}`,
  String.raw`(?:number of tokens|token count|total tokens|total length)(?: is| of)?[ :=(]{1,3}{total}(?=[^\n]{0,30}(?:exceed|greater|more than|longer))`,

  // The limit.
  String.raw`n_ctx\W{1,3}{limit}`,
  String.raw`(?:max(?:imum)?|context|model)[ _](?:[a-z_ ]{0,30}?)(?:length|len|window|size|tokens?|limit|allowed)(?: of| is| for this model is)?(?: only)?[ :=(]{1,3}(?<!exceeds limit \(){limit}`,
  String.raw`{limit}[ -](?:tokens? )?(?:max(?:imum)?\b|context|limit)`,
  String.raw`(?:limit|maximum|max|allowed)(?: of| is)?[ :=(]{1,3}(?<!exceeds limit \(){limit}`,
  String.raw`(?:<=?|less than(?: or equal to)?|at most|up to|not exceed|exceeds?|no more than|(?:longer|greater|larger) than) {limit}`,
].map(phrase);

function toCount(digits: string): number {
  return digits.endsWith("k") ? Number(digits.slice(0, -1)) * 1000 : Number(digits);
}

export function readFigures(text: string): Figures {
  const figures: Figures = {};
  for (const pattern of PHRASES) {
    for (const [name, digits] of Object.entries(pattern.exec(text)?.groups ?? {})) {
      const count = toCount(digits);
      if (count > 0) figures[name as Name] ??= count;
    }
  }
  return figures;
}
