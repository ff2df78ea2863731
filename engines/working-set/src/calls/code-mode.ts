import { isRecord } from "@ctxengine/plugin-sdk";
import { type AnyNode, type CallExpression, parse } from "acorn";

const UNKNOWN = Symbol("unknown");
const MAX_STEPS = 20_000;
/** Methods that leave their object as it is. */
const PURE = /^(?:slice|trim\w*|split|filter|includes|startsWith|endsWith|toString)$/;

/** Stands for what a call returned: all of it, its `output`, or `Promise.allSettled`'s wrapping of it. */
export class Returned {
  constructor(
    readonly call: number,
    readonly form: "whole" | "output" | "settled" = "whole",
  ) {}
}

export interface Trace {
  calls: { name: string; input: unknown }[];
  /** What each `text(…)` was given. Absent where their number is not known. */
  printed?: unknown[];
  /** False if the script may have made other calls too. */
  isComplete: boolean;
}

function isConstant(value: unknown): boolean {
  if (value === UNKNOWN || value instanceof Returned) return false;
  return typeof value !== "object" || value === null || Object.values(value).every(isConstant);
}

function fieldOf(value: unknown, key: unknown): unknown {
  if (value instanceof Returned) {
    if (value.form === "settled" && key === "value") return new Returned(value.call);
    return value.form === "whole" && key === "output" ? new Returned(value.call, "output") : UNKNOWN;
  }
  const isOwn = typeof value === "object" && value !== null && Object.hasOwn(value, String(key));
  return isOwn ? (value as Record<string, unknown>)[String(key)] : UNKNOWN;
}

/** Follows constants through straight code and through loops over constant lists. It runs nothing. */
class Tracer {
  readonly trace: Trace = { calls: [], printed: [], isComplete: true };
  #scope = new Map<string, unknown>();
  #steps = 0;

  constructor(private readonly source: string) {}

  valueOf(node: AnyNode | null | undefined): unknown {
    if (++this.#steps > MAX_STEPS) throw new RangeError("The script is too long to follow.");
    switch (node?.type) {
      case undefined:
        return undefined;
      case "Program":
      case "BlockStatement":
        return this.#scoped(() => node.body.map((statement) => this.valueOf(statement)).at(-1));
      case "ExpressionStatement":
        return void this.valueOf(node.expression);
      case "AwaitExpression":
      case "ReturnStatement":
        return this.valueOf(node.argument);
      case "VariableDeclaration":
        return node.declarations.forEach(({ id, init }) => this.#bind(id, this.valueOf(init)));
      case "Literal":
        return node.value;
      case "Identifier":
        return this.#scope.get(node.name) ?? UNKNOWN;
      case "TemplateLiteral":
        return this.#joined(
          node.quasis.flatMap(({ value }, at) => [value.cooked, this.valueOf(node.expressions[at]) ?? ""]),
        );
      case "TaggedTemplateExpression": {
        const isRaw = this.#textOf(node.tag) === "String.raw" && node.quasi.expressions.length === 0;
        return isRaw ? node.quasi.quasis[0]!.value.raw : this.#skip(node);
      }
      case "BinaryExpression": {
        const sides = [this.valueOf(node.left), this.valueOf(node.right)];
        return node.operator === "+" && sides.some((side) => typeof side === "string")
          ? this.#joined(sides)
          : UNKNOWN;
      }
      case "ArrayExpression":
        if (node.elements.some((element) => element?.type === "SpreadElement")) return this.#skip(node);
        return node.elements.map((element) => this.valueOf(element));
      case "ObjectExpression": {
        const fields = node.properties.filter((field) => field.type === "Property");
        if (fields.length < node.properties.length) return this.#skip(node);
        return Object.fromEntries(
          fields.map(({ key, computed, value }) => [this.#keyOf(key, computed), this.valueOf(value)]),
        );
      }
      case "MemberExpression":
        return fieldOf(this.valueOf(node.object), this.#keyOf(node.property, node.computed));
      case "ForOfStatement": {
        const items = this.valueOf(node.right);
        if (!Array.isArray(items) || node.left.type !== "VariableDeclaration") return this.#skip(node.body);
        return void this.#each(items, node.left.declarations[0]!.id, node.body);
      }
      case "CallExpression":
        return this.#call(node);
      default:
        return this.#skip(node!);
    }
  }

  #call(node: CallExpression): unknown {
    const { callee, arguments: args } = node;
    const [first] = args;
    const name = this.#textOf(callee);
    const tool = /^tools\.(\w+)$/.exec(name)?.[1];
    if (tool) {
      const input = this.valueOf(first);
      if (isConstant(input)) return new Returned(this.trace.calls.push({ name: tool, input }) - 1);
      this.trace.isComplete = false;
      return UNKNOWN;
    }
    if (name === "text") {
      const value = this.valueOf(first);
      return void this.trace.printed?.push(value);
    }
    if (name === "Promise.all") return this.valueOf(first);
    if (name === "Promise.allSettled") {
      const values = this.valueOf(first);
      if (!Array.isArray(values)) return UNKNOWN;
      return values.map((value) =>
        value instanceof Returned ? new Returned(value.call, "settled") : UNKNOWN,
      );
    }
    if (name === "JSON.stringify") {
      const value = this.valueOf(first);
      return value instanceof Returned && value.form !== "output" ? value : UNKNOWN;
    }
    if (callee.type !== "MemberExpression" || name.startsWith("tools[")) return this.#skip(node);

    const [list, method] = [this.valueOf(callee.object), this.#keyOf(callee.property, callee.computed)];
    if (Array.isArray(list) && method === "join") return this.#joined(list, this.valueOf(first) ?? ",");
    if (Array.isArray(list) && /^(?:map|forEach)$/.test(method)) {
      if (first?.type === "ArrowFunctionExpression") return this.#each(list, first.params[0], first.body);
      if (first?.type === "Identifier" && first.name === "text")
        return void this.trace.printed?.push(...list);
    }
    if (callee.object.type === "Identifier" && !PURE.test(method)) this.#skip(callee.object);
    for (const arg of args) this.#skip(arg);
    return UNKNOWN;
  }

  #each(items: unknown[], pattern: AnyNode | undefined, body: AnyNode): unknown[] {
    return items.map((item) =>
      this.#scoped(() => {
        if (pattern) this.#bind(pattern, item);
        return this.valueOf(body);
      }),
    );
  }

  #scoped(run: () => unknown): unknown {
    const outer = new Map(this.#scope);
    const value = run();
    // A name that the block declared again, or may have changed, is unknown from here on.
    this.#scope = new Map([...outer].filter(([name, held]) => this.#scope.get(name) === held));
    return value;
  }

  #bind(pattern: AnyNode | null, value: unknown): void {
    if (pattern?.type === "Identifier") this.#scope.set(pattern.name, value);
    else if (pattern?.type === "ArrayPattern")
      pattern.elements.forEach((element, index) => this.#bind(element, fieldOf(value, index)));
    else if (pattern?.type === "ObjectPattern")
      for (const field of pattern.properties.filter((each) => each.type === "Property"))
        this.#bind(field.value, fieldOf(value, this.#keyOf(field.key, field.computed)));
    else if (pattern) this.#skip(pattern);
  }

  /** Code that is not followed may call tools, print, leave early, and change whatever it names. */
  #skip(node: AnyNode): typeof UNKNOWN {
    const names = new Set(this.#textOf(node).match(/[\w$]+/g));
    if (["exit", "return", "break", "continue", "throw"].some((word) => names.has(word)))
      throw new RangeError("The script may leave early.");
    if (names.has("tools")) this.trace.isComplete = false;
    if (names.has("text") || names.has("notify")) this.trace.printed = undefined;
    for (const name of names) this.#scope.delete(name);
    return UNKNOWN;
  }

  #joined(parts: unknown[], separator: unknown = ""): unknown {
    const isPlain = [separator, ...parts].every((part) => isConstant(part) && !isRecord(part));
    const text = isPlain ? parts.join(String(separator)) : undefined;
    return text !== undefined && text.length <= this.source.length ? text : UNKNOWN;
  }

  #keyOf(key: AnyNode, isComputed: boolean): string {
    return !isComputed && key.type === "Identifier" ? key.name : String(this.valueOf(key));
  }

  #textOf({ start, end }: AnyNode): string {
    return this.source.slice(start, end);
  }
}

/** The calls that a script of Codex's `exec` tool makes, as in `text(await tools.exec_command({ cmd }))`. */
export function traceOf(script: string): Trace {
  const tracer = new Tracer(script);
  try {
    tracer.valueOf(parse(script, { ecmaVersion: "latest", sourceType: "module" }));
    return tracer.trace;
  } catch {
    return { calls: [], isComplete: false };
  }
}
