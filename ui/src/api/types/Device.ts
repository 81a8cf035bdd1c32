
export type Device = "auto" | "cpu" | "gpu";
