import { seededIntegers } from "@ctxengine/bench";
import { expect, it, vi } from "vitest";
import { Corpus } from "../src/corpus/corpus.js";
import { Segment, SEGMENT_SIZE } from "../src/corpus/segment.js";
import { Postings } from "../src/search/postings.js";
import { parseQuery } from "../src/search/query.js";
import { rank } from "../src/search/rank.js";
import { tokenize } from "../src/text/terms.js";

const WORDS = ["w1", "w2", "w3", "w4"];
const termOf = (word) => tokenize(word)[0].term;

/** `w1` is everywhere, `w2` is rare, `w3` is in the second segment alone, and `w4` is nowhere. */
function growingCorpus() {
  const between = seededIntegers(7);
  const corpus = new Corpus();
  const texts = [];
  const growTo = (size) => {
    for (let seq = texts.length; seq < size; seq++) {
      const inSecond = Math.floor(seq / SEGMENT_SIZE) === 1;
      const counts = [between(0, 3), between(0, 200) ? 0 : 2, inSecond ? between(0, 1) : 0];
      const text = `filler ${counts.map((count, index) => `${WORDS[index]} `.repeat(count)).join("")}`;
      texts.push(text);
      const source = { text, bodyStart: 0, time: 0, label: "", kind: "dialogue" };
      corpus.add({ seq, start: 0, end: text.length }, source, () => 1);
    }
  };
  const countsOf = (word) => texts.map((text) => text.split(word).length - 1);
  return { corpus, growTo, countsOf };
}

function expectCounts(postings, counts) {
  const visited = [];
  postings.newestFirst((id, count) => visited.push([id, count]) > 0);
  expect(visited).toEqual([...counts.entries()].filter(([, count]) => count > 0).reverse());
  expect(postings.size).toBe(visited.length);
  expect(counts.map((_, id) => postings.countIn(id))).toEqual(counts);
}

it("agrees with the texts while the corpus grows between searches for the same words", () => {
  const { corpus, growTo, countsOf } = growingCorpus();
  for (const size of [0, 9, SEGMENT_SIZE - 1, SEGMENT_SIZE, SEGMENT_SIZE + 1, 4 * SEGMENT_SIZE + 50]) {
    growTo(size);
    for (const word of [...WORDS, ...WORDS]) expectCounts(new Postings(corpus, termOf(word)), countsOf(word));
  }
});

it("keeps a search's postings apart from segments that fill while it waits", () => {
  const { corpus, growTo, countsOf } = growingCorpus();
  growTo(SEGMENT_SIZE);
  const [earlier, counts] = [new Postings(corpus, termOf("w1")), countsOf("w1")];
  growTo(3 * SEGMENT_SIZE);
  expectCounts(new Postings(corpus, termOf("w1")), countsOf("w1"));
  expectCounts(earlier, counts);
});

it("finds an old rare fact among common words, and reads no more of a history four times as long", () => {
  const between = seededIntegers(7);
  const corpus = new Corpus();
  const workAt = (segments) => {
    for (let seq = corpus.size; seq < segments * SEGMENT_SIZE; seq++) {
      const text = seq === 3 ? "The key is in Zermatt." : `The key is in box b${between(0, seq)}.`;
      const source = { text, bodyStart: 0, time: 0, label: "", kind: "dialogue" };
      corpus.add({ seq, start: 0, end: text.length }, source, () => 1);
    }
    const [segmentRead, passageRead] = [vi.spyOn(Segment.prototype, "postingsOf"), vi.fn(() => true)];
    const query = parseQuery(corpus, { text: "Which key is in Zermatt, or in Davos?", time: 0 });
    expect(rank(corpus, query, passageRead)[0].id).toBe(3);
    const work = [segmentRead.mock.calls.length, passageRead.mock.calls.length];
    segmentRead.mockRestore();
    return work;
  };
  expect(workAt(2)).toEqual(workAt(8));
});

it("agrees with the texts at each step of sealing a segment", () => {
  const corpus = new Corpus();
  const shared = Array.from({ length: 8 }, (_, index) => `common${index}x`);
  for (let seq = 0; seq < 2 * SEGMENT_SIZE; seq++) {
    const text = [shared[seq % 8], ..."abcde".split("").map((letter) => `${letter}${seq}`)].join(" ");
    corpus.add(
      { seq, start: 0, end: text.length },
      { text, bodyStart: 0, time: 0, label: "", kind: "output" },
      () => 1,
    );
  }
  let steps = 0;
  do {
    for (const [index, word] of shared.entries()) {
      const counts = Array.from({ length: corpus.size }, (_, seq) => Number(seq % 8 === index));
      expectCounts(new Postings(corpus, termOf(word)), counts);
    }
    steps++;
  } while (corpus.sealSome());
  expect([steps > 5, corpus.lexicon.segments]).toEqual([true, 2]);
});
