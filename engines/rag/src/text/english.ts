import { stem } from "porter2";

const STOP_WORDS = new Set(
  `a about after again all also am an and any are aren as at be because been before being between both but
   by can could couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven
   having he her here hers herself him himself his how i if in into is isn it its itself just ll m me might
   my myself no nor not of off on once only or other our ours out over own re s she should so some such t
   than that the their theirs them then there these they this those through to too until up ve very was
   wasn we were weren what when where which while who whom whose why will with would wouldn you your
   yours`.split(/\s+/),
);

/** Forms that no suffix rule reaches. The first of each group stands for the rest. */
const IRREGULAR_FORMS = `become became, begin began begun, break broke broken, bring brought, build built,
  buy bought, catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank,
  drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found,
  fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
  go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, lead led, lend lent, lose lost, make made, man men, mean meant, meet met, mouse mice,
  pay paid, person people, ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold,
  send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
  steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown,
  tooth teeth, understand understood, wake woke, wear wore worn, wife wives, win won, woman women,
  write wrote written`;

const BASE_FORMS = new Map(
  IRREGULAR_FORMS.split(",").flatMap((group) => {
    const [base = "", ...forms] = group.trim().split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);

/** What the forms of a lower-case word have in common. A word too common to search for has nothing. */
export function rootOf(word: string): string | undefined {
  return STOP_WORDS.has(word) ? undefined : stem(BASE_FORMS.get(word) ?? word);
}

const TIME_PHRASE =
  /\b(?:yesterday|today|tomorrow|tonight|ago|recently|(?:19|20)\d\d|(?:last|next|this) (?:week|weekend|month|year|night|[a-z]+day|spring|summer|fall|autumn|winter))\b/i;

export function mentionsTime(text: string): boolean {
  return TIME_PHRASE.test(text);
}

export function asksForTime(text: string): boolean {
  return /^(?:when|how long|(?:in )?(?:what|which) (?:day|date|month|year))\b/i.test(text);
}
