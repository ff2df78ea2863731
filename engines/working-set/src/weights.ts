/** Every number that was chosen by measuring. The first are shares of the budget. */
export const WEIGHTS = {
  journal: 0.3,
  /** For the state of the work and the code, which also get what the journal leaves. */
  digest: 0.2,
  note: 0.07,
  tail: 0.05,
  /** The digest gives way until it, the journal and the tail take this much together. */
  afterCut: 0.475,
  /** Of the digest, and at most so many tokens. */
  names: 0.3,
  maxNameTokens: 3500,
  /** Of a note's room, after a round that has itself shown a file. */
  noteAfterRead: 0.3,
  /** The replies after which a use counts half. */
  halfLife: 8,
  /** What a glimpse counts for against a use: a match of a search, or a name in a result. */
  glimpse: 0.3,
  /** What being near a use counts for: a line beside an edit, or one that holds a name in use. */
  near: 0.5,
  /** What imports and the first line of a block count for, since edits so often insert at them. */
  anchor: 2,
};
