import { vi } from "vitest";

/** For `vi.mock("node:fs")`: the real module, with spies on the calls that the store waits for. */
export function withSpies(fs) {
  return { ...fs, read: vi.fn(fs.read), fdatasync: vi.fn(fs.fdatasync), fsync: vi.fn(fs.fsync) };
}
