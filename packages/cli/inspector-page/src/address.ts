import { useLayoutEffect, useRef, useState } from "preact/hooks";

type Field =
  | "conversation"
  | "engine"
  | "call"
  | "view"
  | "sort"
  | "search"
  | "fate"
  | "message"
  | "total"
  | "cacheWrite"
  | "cacheRead"
  | "output";

/** What the reader has chosen. It is kept in the address, so a reload or a link shows the same. */
export type Address = Partial<Record<Field, string>>;
/** A jump is an entry in the browser's history, so Back undoes it. A step, such as a typed letter, is not. */
export type Go = (change: Address, move?: "jump" | "step") => void;

const read = (): Address => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function useAddress(): [Address, Go] {
  const [address, setAddress] = useState(read);
  const hasJumped = useRef(false);
  useLayoutEffect(() => {
    const follow = (): void => setAddress(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useLayoutEffect(() => {
    const fields = new URLSearchParams(Object.entries(address).filter(([, value]) => value)).toString();
    const method = hasJumped.current ? "pushState" : "replaceState";
    hasJumped.current = false;
    try {
      if (fields !== location.hash.slice(1)) history[method](null, "", `#${fields}`);
    } catch {
      // Safari refuses more than ten changes a second. The next one brings the address up to date.
    }
  }, [address]);
  const go: Go = (change, move = "jump") => {
    hasJumped.current ||= move === "jump";
    setAddress((before) => ({ ...before, ...change }));
  };
  return [address, go];
}

/** The index for a number from 1, held within a list. */
export function indexIn(length: number, number: string | undefined, otherwise: number): number {
  const index = Number.parseInt(number ?? "") - 1;
  return Number.isNaN(index) ? otherwise : Math.max(0, Math.min(length - 1, index));
}

export const callAt = (index: number): Address => ({ call: String(index + 1) });
