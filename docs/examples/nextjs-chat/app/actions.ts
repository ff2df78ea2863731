"use server";

import type { UIMessage } from "ai";
import { revalidatePath } from "next/cache";
import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { contextHost, historyOf } from "../lib/context";
import { toUIMessages } from "../lib/ui-messages";
import { currentUser } from "../lib/user";

export async function signIn(user: string): Promise<void> {
  (await cookies()).set("user", user, { httpOnly: true, sameSite: "lax" });
  redirect("/");
}

export async function newChat(): Promise<void> {
  redirect(`/chat/${crypto.randomUUID()}`);
}

// Tabs share a cookie, so each request names the user whom its page shows.

export async function loadChat(user: string, id: string): Promise<UIMessage[] | undefined> {
  return user === (await currentUser()) ? toUIMessages(await historyOf(user, id)) : undefined;
}

export async function deleteMyData(user: string): Promise<void> {
  const isSignedIn = user === (await currentUser());
  if (isSignedIn) await contextHost().deleteScope(user);
  revalidatePath("/", "layout");
  redirect(isSignedIn ? "/" : "/?kept");
}
