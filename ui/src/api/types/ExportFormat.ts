
export type ExportFormat = "markdown" | "csv";
