import { blocksOf, type Message, textOf } from "@ctxengine/plugin-sdk";
import { type Rules, rulesOf, withRules } from "@ctxengine/plugin-sdk/internal";

// A message's role does not say who spoke. These tables say how clients mark what they put in the user's role.

type Span = NonNullable<Rules["speakers"]>[number];
type Speaker = Span[0];

const tags = (names: string): string => `<(?:${names.trim().split(/\s+/).join("|")})[\\s>]`;
const startsWithAny = (...patterns: string[]): RegExp => new RegExp(`^\\s*(?:${patterns.join("|")})`);

/** opencode's note of a file or a resource that the user mentions. The next block is its content. */
const ATTACHES = startsWithAny("Called the Read tool with the following input: ", "Reading MCP resource: ");

/**
 * A block that starts with one of these is all one speaker's, so its content cannot close the wrapper and pose as the
 * user.
 */
const WHOLE_BLOCKS: [RegExp, Speaker][] = [
  [ATTACHES, "client"],
  [
    startsWithAny(
      tags("task-notification subagent_notification teammate-message agent-message cross-session-message"),
      String.raw`\[SYSTEM NOTIFICATION`,
      "Another Claude session sent a message",
      String.raw`<task id="[^"]*" state="`,
    ),
    "agent",
  ],
  [
    startsWithAny(
      tags("skill skill_content user_instructions INSTRUCTIONS"),
      String.raw`# AGENTS\.md instructions`,
      "Base directory for this skill:",
    ),
    "instructions",
  ],
  [
    startsWithAny(
      "This session is being continued from a previous conversation",
      "Another language model started to solve this problem",
    ),
    "summary",
  ],
  [
    startsWithAny(
      tags(`bash-input bash-stdout bash-stderr user_shell_command user_action tool_response tool_result
        function_results returncode`),
      String.raw`(?:OBSERVATION|Stop hook feedback):\s*\n`,
      String.raw`EXECUTION RESULT of \[`,
      String.raw`Attached (?:media|image\(s\)) from tool result:$`,
    ),
    "tool",
  ],
  [
    startsWithAny(
      tags(`command-name local-command-stdout local-command-stderr local-command-caveat environment_context
        environment_details turn_aborted user-prompt-submit-hook hook_prompt goal_context`),
      String.raw`\[Request interrupted by user`,
      String.raw`\[ERROR\] You did not use a tool`,
      "Caveat: The messages below were generated",
      String.raw`(?:Continue from where you left off|Tool loaded)\.$`,
    ),
    "client",
  ],
];

/** Wrappers that may share a block with other text. Each runs to the last closing tag, for the same reason. */
const WRAPPER = /^<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|environment_details)>/m;
const WRAPPED: [RegExp, Speaker][] = [
  [/<task-notification>|^\S+\s+\[SYSTEM NOTIFICATION/, "agent"],
  [/^(?:Contents of \S.*:$|Instructions from: |The following skills were invoked)/m, "instructions"],
  [/^[^]{0,300}?\b(?:CLAUDE|AGENTS|GEMINI)\.md\b(?! was modified| in the IDE)/, "instructions"],
  // Inside a result this may be the user or a forgery, so it is kept, but not as the user's.
  [/^\S+\s+The user sent (?:a new|the following) message/, "instructions"],
];

/** Blocks in which only the groups are the user's own words. */
const QUOTING_BLOCKS = [
  /^\s*<command-message>[^]{0,400}?<command-name>(.{0,200}?)<\/command-name>(?:\s*<command-args>([^]*)<\/command-args>)?/d,
  /^\s*(?:<system-reminder>\s*)?The user sent (?:a new|the following) message.*:\n([^]*?)(?:\n\n(?:IMPORTANT: After|This is how Claude Code|Please address this)|<\/system-reminder>|$)/d,
  /^# (?:Context from my IDE|Files mentioned by the user)[^]*\n## My request for Codex:\n([^]*)/d,
];
/** What follows a slash command or a skill's launch is its text, which the user did not write. */
const EXPANDS = /^\s*(?:<command-message>|Launching skill: )/;

/** Cline and its forks send a tool's result as a user message, in one block or several. */
const RESULT_AS_TEXT = /^\[[a-z_]+(?: for [^]{0,2000}?| (?:to|in) '.{0,300}?)?\] Result:/;
const ANSWER_AS_TEXT =
  /^\[(?:ask_followup_question|attempt_completion|plan_mode_respond|(?!read_|web_|use_mcp|access_mcp)\w+\b(?=.{0,2000}\] Result:\s*The user denied))[^]{0,2400}?<(?:answer|feedback|user_message)>([^]*)<\/(?:answer|feedback|user_message)>/d;

const REFUSAL =
  /^(?:Error: )?(?:The user (?:doesn't want to|rejected|denied|declined)|Permission (?:for this|to use) .{0,200}?denied|Tool (?:call )?execution (?:was )?denied)/;
const REASON =
  /^.*?(?:[Tt]he user said|with the following feedback):\s{0,8}(?!\s|The user wants to clarify)([^]+?)(?:\n\nNote: The user's next|<system-reminder>|$)/d;
/** Codex has no flag for an error, and puts a header before all that a command prints. */
const BARE_REFUSAL = /^(?:(?:exec command|patch) rejected by user|aborted by user[ \w.]*)$/;
const INTERRUPTION = /^\s*(?:\[Request interrupted by user|<turn_aborted>)/;
const ASKS_USER =
  /^(?:ask_?user(?:_?questions?)?|question|request_user_input|ask_followup_question|ask_human)$/i;
const ANSWERS =
  /^(?:[\w ]{1,40} answered[\w ]{0,40}: )?([^]+?)(?:\.? You can now continue with [^]*|<system-reminder>[^]*)?$/d;
const PROPOSES_PLAN = /^exit_?plan_?mode$/i;
const APPROVAL = /^(?:The )?user (?:has )?approved/i;
const LOADS_SKILL = /^(?:(?:use|load|activate)_?)?skill$/i;

/** The spans of a text in which the pattern's groups are the user's. Nothing if it does not match. */
function quotedUser(text: string, pattern: RegExp, others: Speaker): Span[] | undefined {
  const groups = pattern.exec(text)?.indices?.slice(1);
  if (!groups) return undefined;
  const spans = groups.flatMap((group): Span[] =>
    group
      ? [
          [others, group[0]],
          ["user", group[1]],
        ]
      : [],
  );
  return [...spans, [others, text.length]];
}

function aroundWrapper(text: string, speaker: Speaker): Span[] {
  const wrapper = text.includes("</") && WRAPPER.exec(text);
  const closing = wrapper ? text.lastIndexOf(`</${wrapper[1]}>`) : -1;
  if (!wrapper || closing < wrapper.index) return [[speaker, text.length]];
  const end = closing + wrapper[0].length + 1;
  const inside = text.slice(wrapper.index, end);
  return [
    [speaker, wrapper.index],
    [WRAPPED.find(([pattern]) => pattern.test(inside))?.[1] ?? "client", end],
    ...aroundWrapper(text.slice(end), speaker).map(([by, to]): Span => [by, end + to]),
  ];
}

function spansOfBlock(text: string, speaker: Speaker): Span[] {
  const whole = WHOLE_BLOCKS.find(([pattern]) => pattern.test(text));
  if (whole) return [[whole[1], text.length]];
  const quoting = QUOTING_BLOCKS.find((pattern) => pattern.test(text));
  return quoting ? quotedUser(text, quoting, "client")! : aroundWrapper(text, speaker);
}

function spansOfMessage(message: Message, previous: Message | undefined): Span[] {
  const text = textOf(message);
  if (message.role === "custom" && message.customType === "agent_message") return [["agent", text.length]];
  const isObservation = text.startsWith("Observation:") && previous && /^Action:/m.test(textOf(previous));
  if (isObservation || RESULT_AS_TEXT.test(text))
    return quotedUser(text, ANSWER_AS_TEXT, "tool") ?? [["tool", text.length]];

  const usual = message.role === "user" ? "user" : "instructions";
  let before = previous && previous.role !== "assistant" ? textsOf(previous).at(-1) : undefined;
  let start = 0;
  let isAttached = false;
  return blocksOf(message).flatMap((block) => {
    const isContent = isAttached;
    isAttached = block.type === "text" && ATTACHES.test(block.text);
    if (block.type !== "text") return [];
    const spans = isContent
      ? aroundWrapper(block.text, "tool")
      : spansOfBlock(block.text, EXPANDS.test(before ?? "") ? "instructions" : usual);
    const offset = start;
    [before, start] = [block.text, start + block.text.length + 1];
    return spans.map(([by, end]): Span => [by, offset + end]);
  });
}

function textsOf(message: Message): string[] {
  return blocksOf(message).flatMap((block) => (block.type === "text" ? [block.text] : []));
}

/** A tool can print anything, so a result is the user's only by its tool's name or the client's error flag. */
function rulesOfResult(text: string, tool: string, isError: boolean): Rules {
  if (isError ? REFUSAL.test(text) : BARE_REFUSAL.test(text))
    return { verdict: "refused", speakers: quotedUser(text, REASON, "client") };
  if (isError) return {};
  if (ASKS_USER.test(tool)) return { speakers: quotedUser(text, ANSWERS, "client") };
  if (PROPOSES_PLAN.test(tool) && APPROVAL.test(text)) return { verdict: "approved" };
  if (LOADS_SKILL.test(tool) && !EXPANDS.test(text)) return { speakers: [["instructions", text.length]] };
  return { speakers: aroundWrapper(text, "tool") };
}

/** Merges adjacent spans of one speaker. A span of white space goes to the one before it. */
function mergeSpans(spans: readonly Span[], text: string): Span[] {
  const merged: Span[] = [];
  let start = 0;
  for (const [by, end] of spans) {
    const last = merged.at(-1);
    if (text.slice(start, end).trim() && last?.[0] !== by) merged.push([by, end]);
    else if (last) last[1] = end;
    start = end;
  }
  return merged;
}

/** Says in the message's rules who spoke, where that is not what its role suggests. */
export function withSpeakers(message: Message, previous: Message | undefined): Message {
  const isResult = message.role === "toolResult";
  if (!isResult && message.role !== "user" && message.role !== "custom") return message;
  const text = textOf(message);
  const found: Rules = isResult
    ? rulesOfResult(text, message.toolName ?? "", message.isError ?? false)
    : { speakers: spansOfMessage(message, previous), ...(INTERRUPTION.test(text) && { verdict: "refused" }) };
  const speakers = mergeSpans(found.speakers ?? [], text);
  // An attachment beside a notice is the user's, though they wrote nothing.
  const hasAttachment = message.role === "user" && blocksOf(message).some(({ type }) => type !== "text");
  if (hasAttachment && speakers.every(([by]) => by === "client")) speakers.push(["user", text.length]);
  const usual = isResult ? "tool" : message.role === "user" ? "user" : "instructions";
  const rules = {
    ...(speakers.some(([by]) => by !== usual) && { speakers }),
    ...(found.verdict && { verdict: found.verdict }),
  };
  return rules.speakers || rules.verdict ? withRules(message, rules) : message;
}

const STANDING = startsWithAny(
  String.raw`# AGENTS\.md instructions`,
  tags("environment_context user_instructions INSTRUCTIONS"),
);

function isStanding(message: Message, isOpening: boolean): boolean {
  const { speakers = [] } = rulesOf(message);
  if (message.role === "custom") {
    // A report or the user's words belong to their moment, in whatever role they came.
    const isEvent = speakers.some(([by]) => by === "agent" || by === "user");
    return (message.customType === "system" || message.customType === "developer") && (isOpening || !isEvent);
  }
  if (message.role !== "user") return false;
  return textsOf(message).some(
    (text) => STANDING.test(text) || (isOpening && text.includes("<system-reminder>")),
  );
}

/**
 * Pins the client's standing context, so that it outlasts cuts: system and developer messages, a project's
 * instructions, and the reminders that open a conversation. `opens` is false for a later part of a list.
 */
export function withStandingContext(messages: readonly Message[], opens: boolean = true): Message[] {
  let isOpening = opens;
  return messages.map((message) => {
    isOpening &&= message.role !== "assistant";
    if (!isStanding(message, isOpening)) return message;
    return withRules({ ...message, pinned: true }, { standing: true, ...(isOpening && { opening: true }) });
  });
}
