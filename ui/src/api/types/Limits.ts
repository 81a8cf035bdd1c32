
export type Limits = { file_mib: number, unpacked_mib: number, nesting: number, seconds: number, memory_mib: number, };
