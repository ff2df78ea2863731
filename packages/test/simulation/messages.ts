import type { ContentBlock, Message } from "@ctxengine/plugin-sdk";
import type { Dice } from "../dice.js";
import type { World } from "./world.js";

const SENTENCES = [
  "The build failed on the second attempt. ",
  "東京は今日とても暑いです。",
  "🙂 <|endoftext|> ",
  "cut \ud83d ",
];

/** Few distinct texts, so that counting them costs little. The longest outgrow any budget. */
export function prose(dice: Dice): string {
  return dice.pick(SENTENCES).repeat(dice.pick([1, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 40, 200]));
}

type Named = Message & { id: string };

/** Both the id and the text name the session, so that a leak shows in either. */
function named(world: World, session: string, message: (text: string) => Message): Named {
  const id = `${session}-${world.next()}`;
  return { ...message(`of-${session}: ${prose(world.dice)}`), id };
}

export function request(world: World, session: string): Named {
  const image: ContentBlock = { type: "image", mimeType: "image/png", data: "iVBORw0K" };
  return named(world, session, (text) => ({
    role: "user",
    content: world.dice.chance(0.1) ? [{ type: "text", text }, image] : text,
    native: { unknown: [1] },
  }));
}

export function reply(world: World, session: string, thinkingSignature?: string): Named {
  const thinking: ContentBlock[] = thinkingSignature
    ? [{ type: "thinking", thinking: "So.", thinkingSignature }]
    : [];
  return named(world, session, (text) => ({
    role: "assistant",
    content: [...thinking, { type: "text", text }],
  }));
}

/** Call ids are reused, and a result may be missing. */
export function round(world: World, session: string): Named[] {
  const ids = world.dice.pick([["x"], ["y"], ["x", "y"], [`c${world.next()}`]]);
  const calls = ids.map((id): ContentBlock => ({
    type: "toolCall",
    id,
    name: "read",
    arguments: { path: id },
  }));
  const answered = ids.filter(() => world.dice.chance(0.9));
  return [
    named(world, session, () => ({ role: "assistant", content: calls })),
    ...answered.map((toolCallId) =>
      named(world, session, (content) => ({ role: "toolResult", toolCallId, content })),
    ),
  ];
}

export function oddity(world: World, session: string): Named {
  return named(
    world,
    session,
    world.dice.pick<(text: string) => Message>([
      (content) => ({ role: "toolResult", toolCallId: "nobody", content }),
      () => ({ role: "assistant", content: [], stopReason: "aborted" }),
      () => ({ role: "user", content: " " }),
      (output) => ({ role: "bashExecution", command: "ls", output }),
      (content) => ({ role: "user", content, pinned: true }),
    ]),
  );
}
