
export type About = { version: string, library: string, library_bytes: number, models_folder: string, ocr_languages: Array<string> | null, diagnostics: string, };
