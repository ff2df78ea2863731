import type { PromptMessage } from "@ctxengine/plugin-sdk";
import { BUDGET, type Contestant } from "./contestant.js";
import { countMessage } from "./count.js";

/** The least that an exact budget allows: count the new turn, and slice an array. */
export const floor: Contestant = {
  start() {
    const history: PromptMessage[] = [];
    const sizes: number[] = [];

    function fill(messages: PromptMessage[]): void {
      history.push(...messages);
      sizes.push(...messages.map(countMessage));
    }

    function newestThatFit(): PromptMessage[] {
      let first = history.length;
      for (let room = BUDGET; first > 0 && sizes[first - 1]! <= room;) room -= sizes[--first]!;
      while (history[first]!.role !== "user") first++;
      return history.slice(first);
    }

    return {
      fill,
      prepareTurn: (turn) => () => {
        fill(turn);
        return newestThatFit();
      },
    };
  },
};
