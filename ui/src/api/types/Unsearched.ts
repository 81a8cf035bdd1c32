import type { LeftOut } from "./LeftOut";
import type { ProblemGroup } from "./ProblemGroup";

export type Unsearched = { groups: Array<ProblemGroup>, left_out: Array<LeftOut>, };
