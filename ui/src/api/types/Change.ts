
export type Change = "same" | "edited" | "added" | "removed";
