import type { Problem } from "./Problem";
import type { Source } from "./Source";

export type Status = { documents: number, passages: number, pending: number, unread: number, problem_count: number, left_out: number, library: string, model: string, model_ready: boolean, switching_to: string | null, device: string, device_fallback: string | null, sources: Array<Source>, problems: Array<Problem>, };
