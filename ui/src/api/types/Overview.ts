import type { Activity } from "./Activity";
import type { Counts } from "./Counts";
import type { ModelState } from "./ModelState";
import type { Source } from "./Source";

export type Overview = { library: string, counts: Counts, sources: Array<Source>, model: ModelState, activity: Activity, };
