import { chatsOf } from "../lib/context";
import { currentUser, USERS } from "../lib/user";
import { deleteMyData, newChat, signIn } from "./actions";

export default async function Home({ searchParams }: { searchParams: Promise<{ kept?: string }> }) {
  const user = await currentUser();
  const chats = user ? await chatsOf(user) : [];
  return (
    <main>
      <h1>{user ? `Chats of ${user}` : "Who are you?"}</h1>
      {"kept" in (await searchParams) && <p role="alert">Nothing was deleted: someone else has signed in.</p>}
      <ul>
        {chats.map((id) => (
          <li key={id}>
            <a href={`/chat/${id}`}>{id}</a>
          </li>
        ))}
      </ul>
      <form>
        {user && <button formAction={newChat}>New chat</button>}
        {user && <button formAction={deleteMyData.bind(null, user)}>Delete my data</button>}
        {USERS.filter((other) => other !== user).map((other) => (
          <button key={other} formAction={signIn.bind(null, other)}>
            Sign in as {other}
          </button>
        ))}
      </form>
    </main>
  );
}
