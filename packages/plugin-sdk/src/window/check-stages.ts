import type { Stage } from "./stage.js";

const STAGE_FIELDS = Object.keys({
  id: true,
  rewrite: true,
  reserve: true,
  shorten: true,
  shortenCall: true,
  onCut: true,
  inject: true,
  afterRound: true,
  maintain: true,
  tools: true,
  memory: true,
  summarizes: true,
  background: true,
  timeoutMs: true,
} satisfies Record<keyof Stage, true>);

/** All fields of a plain object, and the methods of a class's instance. */
function fieldsOf(stage: object): string[] {
  const prototype = Object.getPrototypeOf(stage) as object | null;
  if (prototype === null || prototype === Object.prototype) return Object.keys(stage);
  return [...Object.keys(stage), ...Object.getOwnPropertyNames(prototype)].filter(
    (name) => name !== "constructor" && typeof Reflect.get(stage, name) === "function",
  );
}

export function checkStages(id: string, stages: readonly Stage[]): readonly Stage[] {
  const refuse = (reason: string): never => {
    throw new TypeError(`windowEngine "${id}": ${reason}.`);
  };
  if (!Array.isArray(stages as unknown)) refuse("stages must be a list");
  const names = stages.flatMap((stage, index) => {
    if (typeof stage !== "object" || typeof stage?.id !== "string" || !stage.id || "register" in stage)
      refuse(`stages[${index}] is not a stage, which is an object with an id, such as stage() returns`);
    const unknown = fieldsOf(stage).find((name) => !STAGE_FIELDS.includes(name) && !name.startsWith("_"));
    if (unknown !== undefined)
      refuse(
        `the stage "${stage.id}" has "${unknown}", which is none of ${STAGE_FIELDS.join(", ")}. ` +
          "Start the name of a field of your own with _",
      );
    return [
      `stages have the id "${stage.id}"`,
      ...(stage.tools ?? []).map(({ name }) => `tools have the name "${name}"`),
    ];
  });
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  return repeated ? refuse(`two ${repeated}`) : stages;
}
