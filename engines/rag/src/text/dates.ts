import type { ParsedComponents, ParsedResult } from "chrono-node";
import * as english from "chrono-node/en";
import * as japanese from "chrono-node/ja";
import * as chinese from "chrono-node/zh";

export const DAY_MS = 86_400_000;

/** From a time up to, and not including, another. */
export interface Period {
  from: number;
  to: number;
}

/** A date that names no year is looked for in this many years back. */
const YEARS_BACK = 10;
const MAX_PARSED_LENGTH = 500;
/** Parsing is slow, the first time above all, and most requests name no date. */
const MAY_NAME_A_DATE =
  /\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|(?:oct|nov|dec)(?:ober|ember)?|yesterday|last|past|ago)\b|\d[-/.]\d+[-/.]\d|[\d一二三四五六七八九十先上个][月日周週]|昨|[日天]前|前天/i;
const STAMP = /^[[(](?=[^\])\n]{0,50}\d{4})([^\])\n]{6,60})[\])]\s*/;

function parse(text: string, now: number): ParsedResult[] {
  const parsers = /\p{sc=Han}/u.test(text) ? [japanese, chinese, english] : [english];
  return parsers.flatMap((parser) => parser.parse(text, { instant: new Date(now), timezone: 0 }));
}

function periodOf(date: ParsedComponents, yearsBack: number): Period {
  const year = date.get("year")! - yearsBack;
  const month = date.get("month")! - 1;
  if (!date.isCertain("day")) return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
  const from = Date.UTC(year, month, date.get("day")!);
  return { from, to: from + DAY_MS };
}

/** The days and months of the past that a text names, such as "8 May 2023", "in June" or "yesterday". */
export function periodsIn(text: string, now: number): Period[] {
  if (!MAY_NAME_A_DATE.test(text)) return [];
  return parse(text.slice(0, MAX_PARSED_LENGTH), now).flatMap((found) => {
    const { start } = found;
    const end = found.end ?? start;
    if (!start.isCertain("month")) return [];
    const periods = Array.from({ length: start.isCertain("year") ? 1 : YEARS_BACK }, (_, back) => ({
      from: periodOf(start, back).from,
      to: periodOf(end, back).to,
    }));
    // "Now" and "in five minutes" ask for nothing that was said.
    const namesItsYear = found.text.includes(String(start.get("year")));
    return start.isCertain("year") && !namesItsYear ? periods.filter(({ to }) => to <= now) : periods;
  });
}

/** The date in brackets that hosts and chat exports put before a message, and the text after it. */
export function splitStamp(text: string): { time?: number; rest: string } {
  const [stamp, inner] = STAMP.exec(text) ?? [];
  const date = inner === undefined ? undefined : parse(inner, 0).find(({ start }) => start.isCertain("year"));
  return date && stamp ? { time: date.date().getTime(), rest: text.slice(stamp.length) } : { rest: text };
}
