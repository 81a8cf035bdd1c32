import type { Duplicate } from "./Duplicate";

export type DuplicateGroup = { paths: Array<string>, identical: boolean, files: Array<Duplicate>, };
