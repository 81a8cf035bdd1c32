
export type Pause = "user" | "battery";
