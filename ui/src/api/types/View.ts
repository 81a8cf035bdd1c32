
export type View = "pages" | "text";
