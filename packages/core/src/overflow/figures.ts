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
export const OUTPUT_PARAMETER = String.raw`(?:max(?:imum)?[_ ]?(?:new|output|completion|gen)[_ ]?(?:tokens?|len)|max_?tokens(?:_to_sample)?|max tokens(?= must| should| value| >)|num_predict|n_predict)`;

const PLACEHOLDER = /\{(limit|input|output|total)\}/g;

/** Between a limit's name and its number. MiniMax's "exceeds limit (2013)" gives an error code. */
const IS = String.raw`(?: (?:for|of) (?:this model|[\w./-]{3,60}(?= is)))?(?: of| is)?(?: only| just)?[ :=(]{1,3}(?<!window exceeds limit \()`;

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
  String.raw`[\[(]\d, ?{limit}\]`,
  String.raw`(?:between|from) \d(?: \(inclusive\))? (?:and|to) {limit}`,

  // The output.
  String.raw`{output} (?:tokens )?(?:in|for) the (?:completion|output)`,
  String.raw`{output} (?:output|completion) tokens`,
  String.raw`(?:requested|plus|and|\+) (?:the )?(?:output|completion)(?:[ _](?:tokens?|count|length|size))*(?: of)?[ :=(]{1,3}{output}`,
  String.raw`(?<!<= |than |limit |of ){output} {cap}`,
  String.raw`(?<!input and ){cap}(?: is too large| value of| of| is)?[ :=(]{1,3}{output}`,

  // The input.
  String.raw`{input} (?:tokens )?(?:in|from) (?:the|your) (?:input )?(?:messages|prompt)(?!, \d+ in the (?:functions|tools))`,
  String.raw`{input} of text input(?!, \d+ of)`,
  String.raw`(?<!maximum of |most |limit of |limit is |only |up to |supports |bound for ){input} (?:inputs?|prompt) tokens`,
  String.raw`(?:n_prompt_tokens|n_keep|keep the first)\W{1,3}{input}`,
  String.raw`{input} tokens (?:used|long|provided|given|sent)`,
  String.raw`(?:resulted in|contains?|has|have|you passed|you sent|you provided) (?:about |at least |approximately )?{input} tokens`,
  String.raw`(?<!max |maximum |max_|maximum allowed |allowed )\b(?:input|prompt|request|messages?)s?(?:[ _](?:tokens?|length|size|count))*(?: is too long| is| of| was| with)?[ :=(]{1,3}(?:length |total length |estimated |about |~)?{input}`,
  String.raw`(?:current (?:length|size)|actual(?: length)?|given|got|received|will take|requires)(?: is)?[ :=]{1,2}{total}`,
  String.raw`requested(?: a total of| about| token count of| tokens)?[ :=(]{1,3}{total}`,
  String.raw`(?:number of tokens|token count|total tokens|total length|input and [a-z_ ]{1,20}tokens)(?: is| of)?[ :=(]{1,3}{total}(?=[^\n]{0,30}(?:exceed|greater|more than|longer))`,

  // The limit.
  String.raw`n_ctx\W{1,3}{limit}`,
  String.raw`(?:max(?:imum)?|context|model)[ _][a-z_ ]{0,30}?(?:length|len|window|size|tokens?|count|limit|allowed)(?<!{cap})${IS}{limit}`,
  String.raw`{limit}[ -](?:tokens? )?(?:max(?:imum)?\b|context|limit|allowed)`,
  String.raw`(?:limit|maximum|max|allowed)${IS}{limit}`,
  String.raw`(?:<=?|less(?: than)?(?: or equal to)?|{cap} >|at most|up to|not exceed|exceeds?|no more than|(?:longer|greater|larger) than) {limit}`,
  String.raw`(?:exceeds?|than) [a-z ]{0,20}{cap}${IS}{limit}`,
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
  if (figures.limit && text.includes(`${figures.limit} (exclusive)`)) figures.limit -= 1;
  return figures;
}
