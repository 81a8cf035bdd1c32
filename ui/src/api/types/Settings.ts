import type { Device } from "./Device";
import type { Limits } from "./Limits";
import type { Theme } from "./Theme";

export type Settings = { device: Device, theme: Theme, ocr_languages: Array<string>, limits: Limits, index_on_battery: boolean, rerank: boolean, serve: boolean, };
