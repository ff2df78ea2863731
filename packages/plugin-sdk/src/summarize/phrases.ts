// The phrases by which standing instructions are recognized, in several languages.

/**
 * Any of the phrases, as whole words. The boundary is tested at every position of a text, so a pattern should
 * have only one such group. The first lookbehind is a cheap way to skip most positions.
 */
function words(...lists: string[]): string {
  return String.raw`(?<![a-z])(?<![\p{L}\p{N}])(?:${anywhere(lists.join(", "))})(?![\p{L}\p{N}])`;
}

/** Any of the phrases, for scripts that put no space around a word. */
function anywhere(phrases: string): string {
  return phrases
    .split(/,\s+/)
    .map((phrase) => phrase.trim().replaceAll("'", "['’]?"))
    .join("|");
}

function pattern(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join("|"), "iu");
}

/** States explicitly that it applies to later turns. */
export const RULE = pattern(
  words(
    `always, never(?! mind), must, mustn't, from (?:now|here|this point|today), going forward,
    in (?:the )?future, henceforth, (?:this|the|our) (?:whole|entire) (?:chat|conversation|session),
    (?:every|each|any) time, whenever, at all times, no matter,
    under no circumstances?, on no account, for the rest of, until (?:I say|I tell|further notice),
    by default, (?<!(?:I|we|they|you) )(?:do not|don't), remember, (?:keep|bear) in mind, make sure,
    be sure to, rules?, polic(?:y|ies), constraints?, instructions?, important, mandatory, forbidden,
    prohibited, off.limits, not (?:allowed|permitted), (?:I|we) prefer, (?:I|we)'d (?:prefer|rather),
    call me, address me, my name is, allergic, stick (?:to|with), refrain from, stop \\p{L}+ing,
    (?:every|each|all|any)(?: of)?(?: your| my| our)? (?:answer|repl(?:y|ie)|response|message|commit)s?`,
    // Spanish, Portuguese, French, Italian
    `siempre, nunca, jamás, a partir de (?:ahora|agora), de ahora en adelante, recuerda, prefiero,
    cada vez, sempre, jamais, de agora em diante, lembre-se, prefiro, toujours, désormais, dorénavant,
    à partir de maintenant, chaque fois, n'oublie[sz]? pas, je préfère, interdit, prohibido, proibido,
    d'ora in poi, da ora in poi, ricorda(?:ti)?, preferisco, ogni volta, non \\p{L}+ mai, vietato`,
    // German, Dutch, Scandinavian, Polish, Czech, Turkish, Indonesian, Vietnamese
    `immer, nie, niemals, stets, ab (?:jetzt|sofort), von nun an, künftig, jedes mal, auf keinen fall,
    merke? dir, denk daran, verboten, altijd, nooit, vanaf nu, voortaan, onthoud, alltid, altid, aldrig,
    aldri, zawsze, nigdy, od teraz, pamiętaj, vždy, nikdy, her zaman, daima, asla, bundan sonra, unutma,
    selalu, jangan, mulai sekarang, luôn, đừng, không bao giờ, từ giờ`,
    // Russian, Ukrainian, Greek, Arabic, Hebrew, Hindi
    `всегда, никогда, отныне, впредь, запомни(?:те)?, обязательно, нельзя, каждый раз, ни в коем случае,
    завжди, ніколи, відтепер, πάντα, ποτέ, תמיד, לעולם, מעכשיו`,
  ),
  anywhere(`دائم, أبد, من الآن, تذكر, हमेशा, कभी (?:भी )?(?:नहीं|मत), अब से, याद रख`),
  // Japanese, Chinese, Korean, Thai
  anywhere(`必ず, 常に, 絶対, 決して, 今後, これから[はも], 以後, 毎回, いつも, ないで(?:ください|下さい|ね|。|$), ないこと, 禁止,
    厳守, 覚えて, ルール, と呼んで, 始[终終], [总總]是, 永[远遠], [务務]必, 必[须須], 不要, 不得, 不[许許准], 切勿, [请請]勿,
    千[万萬], [绝絕][不对對], 一律, 一定要, 以后, 今后, [从從][现現]在, 每次, [记記]住, [规規][则則], 叫我, 항상, 절대, 반드시,
    앞으로, 지 ?마, 기억해, 금지, เสมอ, ห้าม, ต่อไปนี้`),
);

/** A rule's words in a story, such as "I've always loved it", "that must have hurt" or "I can't remember". */
export const NARRATION = new RegExp(
  words(`(?:I|he|she|they|it|that|there|is|are|was|were|ha(?:ve|s|d)|for)(?:'(?:ve|s|d|m|re|ll)|n't)? (?:always|never)(?! (?:want|need|use)\\b),
    we'(?:ve|d|re) (?:always|never), (?:always|never) \\w+[^e]ed,
    (?:I|me|we|they|you|n't|not|cannot|still) remember, must(?:'ve| have been| have \\w+ed), (?:that|it|there) must be,
    (?<!^(?:very |really )?|this is )important(?![:!]| that| to (?:me|us) that| note), (?:I'll|to) make sure`),
  "giu",
);

const OPENING = String.raw`^[\s\p{P}\d]{0,8}(?:(?:ok|okay|oh|and|also|but|so|just|please|pls|kindly|btw|by the way|(?:can|could|would|will) (?:you|we)|why don['’]t you|let['’]?s|try to)[,\s]{1,3}){0,3}`;

/**
 * An English imperative or a bare note such as "Tabs, not spaces". Verbs are too many to list,
 * so this lists the words that open other sentences. It matches most sentences of other languages.
 */
export const IMPERATIVE = new RegExp(
  String.raw`${OPENING}(?!${words(`ok, okay, oh, and, also, but, so, just, please, I, we, you, he, she, it, they,
    there, here, th(?:is|at|ese|ose), the, an?, my, our, your, his, her, its, their, some\\w*, one, none, wh(?:at|o|y|ere|ich),
    how, is, are, was, were, did, does, can, could, would, will, in, on, at, to, of, with, since, because, if, last, now, then,
    yes, yeah, yep, sure, well, wow, hey, hi, hello, thanks?, sorry, good, great, nice, glad, \\p{L}{3,}(?:ing|ed|ly)`)})\p{L}`,
  "iu",
);

/** Wants something, though it may be for one turn only. */
export const WISH = pattern(
  words(`please, should(?:n't)?, ought to, ha(?:ve|s) to, needs? to, may not, only, (?:if|want|like|need) you,
    (?:I|we)(?: would|'d)? (?:want|like|need|expect|appreciate|love it), (?:I|we) (?:do not|don't|can't|cannot)`),
);

/** Speaks of a whole class of cases, or of the manner of replies. */
export const GENERALIZATION = pattern(
  words(`all, (?:every|any)(?:thing|where)?, each, things, before, after \\p{L}+ing, when, unless, without,
    (?<=,\\s)not, instead, rather than, as an?, like an?, at (?:most|least), no (?:more|longer|later) than, accordingly,
    answers, replies, responses, messages, explanations, examples, comments, commits, sentences, paragraphs, words,
    your \\p{L}+(?<!help|support), tone, style, language, spelling, format\\w*, units, currency, prices, amounts, dates, times,
    numbers, emojis?, jargon, markdown, bullets?, headings, brief, concise, short, formal, casual, polite`),
);

/** Gives a name or a code that looks like a plain word or number, as in "the code word is marmalade". */
export const NAMES_SOMETHING = pattern(
  words(`id, identifier, code, word, number, reference, ref, key, token, password, passphrase, pin, name, codename,
    account, iban, handle, branch, tag, label, phone, address`) +
    String.raw`(?: (?:for|of)(?: \S+){1,3})?(?: is| was|:| =) \S`,
  words(`(?:is|it's|are) (?:called|named)`),
);

/** A whole sentence that says nothing worth keeping. */
export const PLEASANTRY = new RegExp(
  String.raw`^(?:${words(`hi, hello, hey, there, thanks, thank you, (?:so|very) much, a lot, again, ok, okay, yes, yeah, no,
    sure, great, good, nice, perfect, cool, wow, please, sorry, bye, go on, go ahead, continue, got it, sounds, I see`)}[\s\p{P}]*)+$`,
  "iu",
);

/** How a reply opens when it accepts the request as a standing instruction. */
export const ACKNOWLEDGEMENT = pattern(
  `^(?:${words(`noted, understood, will do, entendido, compris, verstanden, понял`)})`,
  words(
    `from now on, going forward, I(?:'ll| will) (?:remember|always|never|avoid|stick|keep (?:that|this|it) in mind)`,
  ),
  `^(?:${anywhere(`承知, 了解, かしこまり, 明白, 记住了, 알겠`)})`,
);

/** Reads like a preference, a limit or a fact about the user. */
export const PREFERENCE = pattern(
  `(?:${OPENING}|[:;,—] )` +
    words(`use, keep, avoid, prefer, answer, reply, respond, speak, talk, write, format, treat, assume,
      include, omit, skip, leave, limit, cite, sign, end, begin, prefix, refer, ask, be, stay, put, spell,
      express, quote, round, indent, follow, no(?!,), only, note, act, pretend, ignore, steer clear`),
  words(
    `instead of, rather than, at (?:most|least), no (?:more|longer|later) than, read-only,
    without (?:asking|my|checking|telling), not to be, you(?: are|'re) (?:not to|to|an?|my), before (?:you|any), when you,
    (?:I|we) (?:hate|dislike|use|don't like|can't stand|(?:always|never) \\p{L}+(?<!ed)), I(?:'m| am) an?,
    (?:my|our) (?:name|\\p{L}+'s name|budget|limit|time ?zone|team|stack|company), we (?:agreed|decided),
    convention, deadline, for the record, for (?:future )?reference, fyi, heads.up`,
    `responde, contesta, usa, utiliza, evita, debes?, solo, sólo, responda, escreva, evite, apenas,
    réponds, répondez, utilise[sz]?, évite[sz]?, uniquement, ne \\p{L}+ (?:pas|plus), rispondi, devi,
    antworte, verwende, benutze, vermeide, schreibe?, nur, keine?n?, muss, darfs?t?, soll(?:st|te)?,
    antwoord, gebruik, отвечай(?:те)?, используй(?:те)?, пиши(?:те)?, только, не \\p{L}+й(?:те)?, долж\\p{L}+`,
  ),
  anywhere(`で(?:答え|回答|返信|返事|書い), を使(?:っ|用し)て, ように(?:して|。), べき, 以内, のみ, だけ, 敬語, [请請](?:使?用|保持), 只[能用],
    避免, [应應][该該], 回答, 回[复覆], 로 (?:답|대답), 사용해, 해야`),
);

export const QUESTION = /[?？؟]["'”’)」]?$/u;

/** A question that is a polite request. */
export const POLITE_REQUEST = pattern(
  words(`(?:can|could|would|will) (?:you|we), do you mind, please`),
  anywhere(`もらえ, いただけ, くれ(?:ます|る|ない), 能不能, 好[吗嗎], 可以[吗嗎]`),
);

/** A rule such as "Never restart it" means nothing without the sentence before it. */
export const REFERS_BACK = pattern(
  words(`it, them, (?:this|that|these|those|there)(?= ?[.!,]| in mind| again)`),
  anywhere(`[こそ]れ[をはにだ], そこ, 覚えて, 忘れないで, 它, [记記]住`),
);

/** A rule such as "Remember this" or "One more rule" announces the sentence after it. */
export const REFERS_AHEAD = pattern(
  words(`(?:this|these|following|remember|important|rules?|instructions?|in mind)(?=[.!:]$)`),
  anywhere(`次の, 以下, ルール(?:です|があります), 覚えて, [记記]住`),
);
