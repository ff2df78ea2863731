import { OUTPUT_PARAMETER } from "./figures.js";

function anyOf(...sources: string[]): RegExp {
  return new RegExp(sources.join("|"));
}

/** Both, in either order, within one clause. */
function near(first: string, second: string, gap = 60): string {
  const between = String.raw`(?:(?!\. )[^\n]){0,${gap}}`;
  return `(?:${first})${between}(?:${second})|(?:${second})${between}(?:${first})`;
}

const EXCESS = String.raw`exceed|too (?:long|large|big|many|much|high)|(?:longer|larger|greater|bigger|more|higher) than|over the|beyond|overflow|(?:not|cannot|cant|doesnt|wont) fit|surpass`;
const BOUND = String.raw`must (?:be|have) (?:<|less|at most|no more|between)|should be(?! a valid| greater)|at most|less than|less or equal|范围|out of range|range|above (?:the )?max`;
const WINDOW = String.raw`context[ _-]?(?:window|length|size|limit)|(?:model|available|maximum|max) context|n_ctx|max_(?:model|seq|sequence|input|prompt)_len|(?:model|sequence) length`;
const ATTACHMENT = String.raw`\b(?:images?|image_url|vision|pdfs?|audio|video|multimodal)\b|\.(?:png|jpe?g|gif|webp)\b`;
const INPUT = String.raw`\b(?:prompt|inputs?|conversation|messages|history|context(?! deadline))\b`;

/** Patterns for the text of `Evidence`. */
export const WORDING = {
  /** A limit that lifts within moments. */
  shortPeriod:
    /per[ _-]?(?:min|sec)|\/ ?min\b|retry in \d{1,2}(?:\.\d+)? ?s|\b[io]?[tr]pm\b|\bqp[sm]\b|每分钟/,
  rateLimit: anyOf(
    String.raw`rate[ _-]?limit|throttl|too many (?:concurrent )?requests|requests too (?:quickly|fast)`,
    String.raw`wait before (?:trying|retrying)|resource.{0,10}exhausted|concurrency limit`,
    "限流|频率|并发",
  ),
  /** A limit that takes money, or a day, to lift. */
  quota: anyOf(
    String.raw`per[ _-]?(?:day|week|month)|\b[tr]pd\b|(?:daily|weekly|monthly|usage|spend(?:ing)?|billing|plan|key) (?:[a-z]+ ){0,2}(?:limit|cap|quota)`,
    near(
      String.raw`credits?\b|balance|funds`,
      "insufficient|too low|more|enough|out of|exhausted|depleted|used all",
      30,
    ),
    near("quota", "exceed|insufficient|exhausted|reached|enough|out of", 30),
    String.raw`payment required|arrearage|can only afford|budget has been exceeded|exceeded (?:your )?budget|extra usage|upgrade to a paid`,
    "余额不足|欠费|额度",
  ),
  media: anyOf(
    near(
      String.raw`\b(?:images?|image_url|file_data|pdfs?|audio|video|media|attachments?|documents?|files?)\b`,
      `${EXCESS}|maximum of|at most|dimensions`,
    ),
    String.raw`(?:could not|unable to|failed to) (?:process|decode) (?:the |input )?image|(?:invalid|unsupported) image`,
  ),
  /** One attachment, or every one, is not taken. Gateways say so with any status. */
  badMedia: anyOf(
    near(
      ATTACHMENT,
      String.raw`(?:not|doesnt|dont|cannot|no endpoints found that) support|unsupported|only supported|not (?:allowed|enabled|a valid)`,
      50,
    ),
    near(
      ATTACHMENT,
      String.raw`(?:error while|timeout while|unable to|failed to|could not|cannot) (?:download|fetch|retriev|load|read|pars|access|open)`,
      50,
    ),
    String.raw`(?:unable to|failed to|could not|cannot) (?:download|fetch) (?:the file|content from)|file not found: file[_-]`,
    String.raw`file you uploaded is badly formatted|document has no pages|image (?:cannot be empty|is not valid)`,
    String.raw`(?:error|timeout) while downloading|media[ _]type|mime ?type|not a multimodal model|unknown variant image_url|invalid (?:base64|image|pdf|audio)|password protected`,
  ),
  /** The number of attachments is at fault. A group captures the limit, where one is stated. */
  mediaCount: anyOf(
    String.raw`(?:images?|pages|documents?) > (\d+)`,
    String.raw`(?:maximum of|at most|up to|more than|limit of|only) (\d+) (?:input )?(?:image|document|file|attachment)`,
    String.raw`(?:number of|too many) (?:images|documents|files|attachments)[^\n]{0,50}?(?:\d+ > |(?:max|limit|allowed)[a-z ]{0,20}\W{1,3}|\((?=\d+\) allowed))(\d+)`,
    String.raw`(?:\d+ (?:input )?(?:images|documents|files|attachments)|(?:image|document|file|attachment) count)[^\n]{0,60}?(?:max|limit|allowed|at most|up to)[a-z ]{0,20}\W{1,3}(\d+)(?![\dx.]*\d| ?(?:[kmg]i?b|bytes|px|pixels))`,
    String.raw`最多(?:支持|允许)? ?(\d+) ?[个张]图`,
    String.raw`too (?:many (?:images|documents|files|attachments)|much media)(?![^\n]*\d)|many.image requests`,
  ),
  staleThinking:
    /invalid signature in thinking block|thinking block[^\n]{0,80}(?:prefix|different conversation)/,
  /** The limit is on the input alone, so no room for the output has to be taken off it. */
  inputLimit:
    /input tokens exceed the configured limit|max(?:imum)?[ _](?:allowed )?(?:input|prompt)[ _](?:length|tokens)|input token count[^\n]{0,20}exceeds/,
  /** A limit in bytes, which attachments reach long before text does. */
  payload: anyOf(
    String.raw`(?:entity|payload|body|content) (?:is )?too large|request exceeds the maximum (?:allowed )?(?:size|number of bytes)`,
    near("payload|request|body", String.raw`(?:${EXCESS})[^\n]{0,40}(?:bytes|\d ?[mk]i?b\b)`),
  ),
  /** Its numbers are not tokens, and must not be learnt as a window. */
  otherUnit: /\bbytes\b|\bchar(?:acter)?s\b|string too long|maxlength/,
  /** A server that gives the output whatever the input leaves has found less than nothing. */
  noRoomLeft: new RegExp(`${OUTPUT_PARAMETER} must be at least 1, got -`),
  outputCap: anyOf(
    near(OUTPUT_PARAMETER, `${EXCESS}|${BOUND}|>`, 80),
    near(String.raw`(?:output|completion) tokens?|maximum tokens you requested`, `${EXCESS}|at most`),
  ),
  /** The input's size has a part in it, whatever is said of the output. */
  blamesInput:
    /\b(?:prompt|inputs?|messages?)[ _](?:tokens|length|size|is too|too|and|plus|\+)|(?:in|of|from) (?:the|your) (?:messages|prompt)|text input/,
  overflow: anyOf(
    near(WINDOW, String.raw`${EXCESS}|\bfull\b|reached|\bis (?:only )?\d|>`),
    near(INPUT, "(?<!took |taking )too (?:long|large|big)", 30),
    near(`${INPUT}|request|total`, String.raw`(?:${EXCESS}|${BOUND})[^\n]{0,50}(?:tokens?\b|length)`),
    near(
      String.raw`tokens?[ _](?:limit|count|length)|(?:number of|input|prompt|total)[ _]tokens|(?:input|prompt) length`,
      `${EXCESS}|${BOUND}`,
    ),
    String.raw`too many (?:input |prompt |total text )?(?:tokens|bytes)|max(?:imum)? (?:prompt|input|context) (?:length|tokens)|context overflow|expected maxlength`,
    String.raw`max(?:imum)? tokens of \d+ exceeded|(?:exceed|more than)[a-z ]{0,20} max(?:imum)? (?:number of )?tokens`,
    String.raw`reduce (?:the |your )?(?:length of (?:the |your )?)?(?:messages|prompt|input)`,
    near("上下文|输入|提示词|prompt|tokens?", "超过|超出|过长|超长|超限", 20),
  ),
  /** A field is refused for its own length, or a value is too low: no shorter history would help. */
  notSize:
    /must be (?:greater|larger|higher) than|\[\d+\][\w.]{1,40}\W{1,3}array too long|minimum (?:value|is)|(?:tools?|functions?|tool_calls?)(?:\[\d+\]|\.\d+)[\w.]{0,40}\W{1,3}(?:string|array)|(?:\.|_)(?:id|name|description)\W{1,3}string|invalid tools\W|\b(?:title|name|label|subject|url|id|description) (?:is |was )?too (?:long|large)/,
};

/** Patterns for the codes of `Evidence`. */
export const CODES = {
  overflow:
    /context(?:length|window|size)?(?:exceeded|overflow)|exceedcontext|(?:prompt|input)toolong|maxprompttokens|tokenslimitreached/,
  rateLimit: /ratelimit|throttl|toomanyrequests|resourceexhausted/,
  quota:
    /insufficient(?:quota|balance|credit|funds)|billing|paymentrequired|arrearage|usagelimit|perday|budgetexceeded/,
  media: /image(?:toolarge|parse)|invalidimage|requesttoolarge|payloadtoolarge/,
  /** The cause is known and is not size, so any talk of size is a quotation. */
  unrelated:
    /authenticat|unauthorized|apikey|notfound|content(?:filter|policy)|moderation|overloaded|^(?:abort|syntax|reference|assertion|timeout)error$|toolexecution|invalidtool|jsonparse|typevalidation/,
};
