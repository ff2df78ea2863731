import { BUDGET, PLUGINS, turnOf } from "./scenario.mjs";

/** An engine in a host that has none of our services, where the SDK keeps a log for it under `agentDir`. */
export async function standaloneEngine(id, agentDir, logger = console) {
  let factory;
  const registerContextEngine = (_id, given) => (factory = given);
  PLUGINS[id].register({ id, logger, registerContextEngine });
  const engine = await factory({ agentDir });
  const about = { sessionId: "chat", tokenBudget: BUDGET };
  const assemble = (messages) => engine.assemble({ ...about, messages });
  const commit = (messages, index) =>
    engine.commitTurn({ ...about, messages, advancementKey: `turn-${index}` });
  return {
    assemble,
    commit,
    async turn(history, index) {
      const messages = turnOf(index);
      await assemble([...history, messages[0]]);
      await commit(messages, index);
      await engine.afterTurn?.({
        ...about,
        messages: [...history, ...messages],
        prePromptMessageCount: history.length,
      });
      await engine.maintain?.(about);
      return messages;
    },
  };
}
