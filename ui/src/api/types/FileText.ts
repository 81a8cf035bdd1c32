import type { Problem } from "./Problem";
import type { TextPart } from "./TextPart";

export type FileText = { title: string, parts: Array<TextPart>, problems: Array<Problem>, };
