export type HostConfig = Record<string, unknown>;
