
export type Source = { id: number, path: string, name: string, is_folder: boolean, documents: number, offline: boolean, unwatched: string | null, exclusions: Array<string>, };
