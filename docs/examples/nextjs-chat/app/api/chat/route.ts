import { openai } from "@ai-sdk/openai";
import { contextTools, withContext } from "@ctxengine/adapters/ai-sdk";
import { convertToModelMessages, safeValidateUIMessages, stepCountIs, streamText, tool } from "ai";
import { after } from "next/server";
import { z } from "zod";
import { CHAT_ID, contextHost, historyOf, openChat } from "../../../lib/context";
import { BEHIND, isBehind, isFinished, OTHER_USER, turnsOf } from "../../../lib/turns";
import { toUIMessages } from "../../../lib/ui-messages";
import { currentUser } from "../../../lib/user";

/** How long the model may say nothing. A reasoning model is silent while it thinks. */
const SILENCE_MS = Number(process.env.SILENCE_MS ?? 60_000);

const chatRequest = z.object({
  id: z.string().regex(CHAT_ID),
  messages: z.array(z.unknown()),
  /** The user and the turns that the page showed before this request. */
  user: z.string(),
  shown: z.array(z.object({ request: z.string(), reply: z.string() })),
});

const lookup = tool({
  description: "Looks up an order.",
  inputSchema: z.object({ key: z.string() }),
  execute: ({ key }) => `Order ${key} has shipped.`,
});

export async function POST(request: Request): Promise<Response> {
  const user = await currentUser();
  if (!user) return new Response("Sign in first.", { status: 401 });
  const { data: body } = chatRequest.safeParse(await request.json().catch(() => null));
  const messages = await safeValidateUIMessages({ messages: body?.messages });
  if (!body || !messages.success) return new Response("Expected a chat's id and messages.", { status: 400 });
  if (body.user !== user) return new Response(OTHER_USER, { status: 409 });
  // Its list would start a branch without the turns that it has missed, or bring deleted ones back.
  const history = await historyOf(user, body.id);
  if (isBehind(body.shown, turnsOf(toUIMessages(history)))) return new Response(BEHIND, { status: 409 });
  const replacedId = turnsOf(messages.data).length <= body.shown.length ? history.at(-1)?.id : undefined;

  const session = await openChat(user, body.id);
  // A summary may be written after the reply. This keeps a serverless function alive for it.
  after(() => contextHost().idle());
  // The SDK's own `timeout.firstChunkMs` starts only once the provider has answered.
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), SILENCE_MS);
  return streamText({
    model: withContext(openai("gpt-5"), session),
    instructions: "You help customers with their orders.",
    messages: await convertToModelMessages(messages.data, { ignoreIncompleteToolCalls: true }),
    tools: { lookup, ...(await contextTools(session)) },
    stopWhen: stepCountIs(10),
    abortSignal: AbortSignal.any([request.signal, silence.signal]),
    onChunk: () => void timer.refresh(),
  }).toUIMessageStreamResponse({
    // An edit or a regenerated reply takes the place of the old one only if it finishes.
    async onEnd({ finishReason }) {
      clearTimeout(timer);
      if (replacedId && !isFinished(finishReason))
        await session.exclusive((tree) => tree.checkOut(replacedId));
    },
  });
}
