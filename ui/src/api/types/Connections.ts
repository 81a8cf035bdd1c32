
export type Connections = { address: string | null, key: string | null, mcp_configuration: string, };
