import type { Download } from "./Download";
import type { Embedding } from "./Embedding";
import type { Failure } from "./Failure";
import type { Pause } from "./Pause";
import type { Reading } from "./Reading";

export type Activity = { download: Download | null, reading: Reading | null, recognising: Reading | null, embedding: Embedding | null, paused: Pause | null, error: Failure | null, };
