
export type Pooling = "mean" | "cls" | "last" | "none";
