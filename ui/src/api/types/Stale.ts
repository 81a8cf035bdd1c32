
export type Stale = "offline" | "changed";
