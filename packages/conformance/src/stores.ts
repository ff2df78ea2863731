import { describe } from "vitest";
import { hostCases } from "./store-suite/hosts.js";
import { leaseCases } from "./store-suite/leases.js";
import { logCases } from "./store-suite/log.js";
import { sessionCases } from "./store-suite/sessions.js";
import { stateCases } from "./store-suite/state.js";
import { storeTest, type StoreBackend } from "./store-suite/support.js";

export type { StoreBackend } from "./store-suite/support.js";

/** Declares a vitest suite of the store contract. `createBackend` gives each test an empty place for data. */
export function describeStore(name: string, createBackend: () => StoreBackend | Promise<StoreBackend>): void {
  const test = storeTest(createBackend);
  describe(`${name} keeps the store contract`, () => {
    describe("log", () => logCases(test));
    describe("state", () => stateCases(test));
    describe("leases", () => leaseCases(test));
    describe("sessions", () => sessionCases(test));
    describe("hosts", () => hostCases(test));
  });
}
