import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LONG } from "@ctxengine/test/long";
import { FACT, longMessage, QUESTION } from "@ctxengine/test/openclaw/conversation";
import { OVERFLOW, WINDOW } from "@ctxengine/test/openclaw/mock";
import { NEWER, NOTE, OLDER, startOpenClaw } from "@ctxengine/test/openclaw/openclaw";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

// OpenClaw exits with 0 after it falls back to its own engine. That one summarizes under this heading.
const NATIVE_SUMMARY = "was compacted into the following summary";

const RESERVE = WINDOW / 4;

const ENGINES = [
  { id: "rolling-window", tools: [] },
  {
    id: "working-set",
    tools: ["open_result"],
    laterCall: { tool: "open_result", arguments: { call: "read" } },
  },
  {
    id: "summarizing",
    tools: ["expand_summary", "compact_context"],
    summarizes: true,
    ownCall: { tool: "expand_summary", arguments: { id: "1-2" } },
  },
  {
    id: "rag",
    tools: ["search_history"],
    recalls: true,
    ownCall: { tool: "search_history", arguments: { query: "harbour locker" } },
  },
];

function inParts(mark, length) {
  return Array.from({ length }, (_, part) => longMessage(`${mark} ${part}`)).join("\n");
}

// The engines run side by side, and the tests of each go through one conversation in order.
const IN_ORDER = { concurrent: false };

// In the newer release, the test of stages stands for the others.
const USUAL = { "working-set": NEWER, summarizing: OLDER };

describe.each(ENGINES.filter(({ id }) => LONG || id in USUAL))(
  "$id",
  ({ id, tools, summarizes, recalls, ownCall, laterCall }) => {
    const folder = join(import.meta.dirname, "../../../engines", id);
    let openClaw;

    function installIn(release) {
      beforeAll(async () => {
        openClaw = await startOpenClaw(release, { tools });
        await openClaw.install(id, folder);
      });
      afterAll(() => openClaw?.close());
    }

    function expectCompacted(request, gone) {
      expect(request.text).not.toContain(NATIVE_SUMMARY);
      // Recall may quote a passage of it, but the message itself is gone.
      expect(request.text).not.toContain(gone);
      if (summarizes) expect(request.text).toMatch(/<conversation_summary>[^]*MOCK-SUMMARY/);
      if (recalls) expect(request.text).toContain(FACT);
    }

    async function servesPlainTurns() {
      await openClaw.say(longMessage("first", FACT));
      const requests = await openClaw.say(longMessage("second"));
      expect(requests).toHaveLength(1);
      expect(requests[0].messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
      expect(requests[0].tools).toEqual(expect.arrayContaining(tools));
      // A history that fits looks the same from any engine.
      expect(readdirSync(join(openClaw.folder, "state/agents/main/agent/ctxengine", id))).toHaveLength(1);
    }

    async function recoversFromOverflow() {
      const [refused, retry, ...more] = await openClaw.say(QUESTION, OVERFLOW);
      expect(refused.text).toContain(longMessage("first", FACT));
      expectCompacted(retry, longMessage("first"));
      expect(retry.text).toContain(QUESTION);
      expect(retry.text.length).toBeLessThan(refused.text.length);
      expect(more).toEqual([]);
    }

    async function fitsALongTurn() {
      const task = "Read all twelve chapters, and then tell me which one is the longest.";
      const reads = Array.from({ length: 12 }, (_, chapter) => {
        const path = `chapter-${chapter}.txt`;
        writeFileSync(join(openClaw.folder, "workspace", path), inParts(`chapter ${chapter}`, 3));
        return { tool: "read", arguments: { path } };
      });
      // The newer release shows the engine a turn's rounds only after the model has refused them.
      const requests = (await openClaw.say(task, ...reads)).filter(({ tokens }) => tokens <= WINDOW);
      expect(requests).toHaveLength(reads.length + 1);
      for (const [chapter, { text }] of requests.slice(1).entries()) {
        expect(text).toContain(task);
        expect(text).toContain(`(chapter ${chapter} 0)`);
        expect(text).not.toContain(NATIVE_SUMMARY);
      }
    }

    describe.runIf(LONG || USUAL[id] === NEWER)(`in OpenClaw ${NEWER}`, IN_ORDER, () => {
      installIn(NEWER);
      beforeAll(() => openClaw.startGateway());

      it("serves plain turns", servesPlainTurns);

      it("serves a tool turn, with its own tools too", async () => {
        const read = { tool: "read", arguments: { path: "note.txt" } };
        const requests = await openClaw.say(longMessage("third"), read, ...(ownCall ? [ownCall] : []));
        const results = requests.at(-1).messages.filter(({ role }) => role === "tool");
        expect(results.map(({ text }) => text)).toEqual([
          NOTE,
          ...(ownCall ? [expect.stringContaining(FACT)] : []),
        ]);
        if (!laterCall) return;
        // OpenClaw shows the engine a turn only once it has ended.
        const later = await openClaw.say("Open that result again.", laterCall);
        expect(later.at(-1).messages.findLast(({ role }) => role === "tool").text).toContain(NOTE);
      });

      it("recovers from an overflow", recoversFromOverflow);

      it.runIf(LONG)("makes room by itself when the history outgrows the window", async () => {
        let request;
        for (const day of ["one", "two", "three", "four"]) {
          [request] = await openClaw.say(inParts(`day ${day}`, 6));
          expect(request.tokens).toBeLessThan(WINDOW - RESERVE);
        }
        expect(request.text).not.toContain(NATIVE_SUMMARY);
        expect(request.text).not.toContain(longMessage("day one 0"));
        if (summarizes) expect(openClaw.model.summaryRequests.at(-1).text).toMatch(/\(day \w+ \d\)/);
      });

      it.runIf(LONG)("fits a turn whose tool results outgrow the window", fitsALongTurn);

      it("compacts on request, and keeps that through a restart", async () => {
        await openClaw.say(inParts("fourth", 4));
        const [before] = await openClaw.say("Thank you, that is all for today.");
        const oldest = before.messages.find(({ role, text }) => role !== "system" && text.length > 5_000);
        expect(await openClaw.compact()).toMatch(/"compacted": true/);
        await openClaw.stopGateway();

        const [request] = await openClaw.say(QUESTION);
        expectCompacted(request, oldest.text.slice(100));
        expect(request.text).not.toContain(longMessage("first"));
      });
    });

    describe.runIf(LONG || USUAL[id] === OLDER)(`in OpenClaw ${OLDER}`, IN_ORDER, () => {
      installIn(OLDER);
      it("serves plain turns", servesPlainTurns);
      it("recovers from an overflow", recoversFromOverflow);
      it.runIf(LONG)("fits a turn whose tool results outgrow the window", fitsALongTurn);
    });

    it.runIf(LONG)(
      "takes over a session that began before it was installed",
      IN_ORDER,
      async ({ onTestFinished }) => {
        openClaw = await startOpenClaw(NEWER, { tools });
        onTestFinished(() => openClaw.close());
        await openClaw.say(longMessage("first", FACT));
        await openClaw.say(longMessage("second"));
        await openClaw.install(id, folder);
        await recoversFromOverflow();
      },
    );
  },
);
