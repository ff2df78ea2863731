export { fakeClock, type FakeClock } from "./fakes/clock.js";
export {
  scriptedModel,
  untilAborted,
  type ScriptedAnswer,
  type ScriptedModel,
} from "./fakes/scripted-model.js";
