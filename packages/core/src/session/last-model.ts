import type { ModelLimits } from "../tokens/budget.js";
import type { SessionState } from "./state.js";

const MODEL_KEY = "host/model";

/** Keeps the limits that the last prompt named, so that a reopened session is not compacted for the host's default. */
export class LastModel {
  private stored: ModelLimits | undefined;

  constructor(private readonly state: SessionState) {}

  async restore(): Promise<void> {
    const { state } = this;
    if (state.writer.active.head.seq > 0)
      this.stored = (await state.writer.log.state.get(MODEL_KEY)) as ModelLimits | undefined;
    await state.environment.budgets.lookUp(this.stored);
    state.lastRun = state.budgetWithoutPrompt(this.stored);
  }

  async note(model: string | ModelLimits | undefined): Promise<void> {
    const { state } = this;
    const { id, contextWindow, maxInputTokens, maxOutputTokens }: ModelLimits =
      typeof model === "string" ? { id: model } : (model ?? {});
    const value = model ? { id, contextWindow, maxInputTokens, maxOutputTokens } : undefined;
    if (state.writer.active.head.seq === 0 || JSON.stringify(value) === JSON.stringify(this.stored)) return;
    try {
      await state.writer.writeState([{ key: MODEL_KEY, value }]);
      this.stored = value;
    } catch (error) {
      state.fail("store", error);
    }
  }
}
