import type { Contestant, ContestantName } from "./contestant.js";

/** Imports one contestant alone, so that a process holds no other's modules. */
export async function loadContestant(name: ContestantName): Promise<Contestant> {
  switch (name) {
    case "pi":
      return (await import("./pi.js")).loadPi();
    case "splitMessages":
      return (await import("./ai-sdk.js")).splitting;
    case "trimMessages":
      return (await import("./langchain.js")).trimming({ discard: false });
    case "trimMessages, discarding":
      return (await import("./langchain.js")).trimming({ discard: true });
    case "floor":
      return (await import("./floor.js")).floor;
    default:
      return (await import("./engines.js")).hosted(name);
  }
}
