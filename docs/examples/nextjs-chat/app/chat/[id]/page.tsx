import { notFound, redirect } from "next/navigation";
import { CHAT_ID, historyOf } from "../../../lib/context";
import { toUIMessages } from "../../../lib/ui-messages";
import { currentUser } from "../../../lib/user";
import { Chat } from "./chat";

export default async function ChatPage({ params }: { params: Promise<{ id: string }> }) {
  const [{ id }, user] = await Promise.all([params, currentUser()]);
  if (!user) redirect("/");
  if (!CHAT_ID.test(id)) notFound();
  return <Chat key={user} id={id} user={user} stored={toUIMessages(await historyOf(user, id))} />;
}
