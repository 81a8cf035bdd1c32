
export type Mode = "hybrid" | "meaning" | "words";
