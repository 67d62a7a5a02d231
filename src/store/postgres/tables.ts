export * from "./schema";
export * from "./schema-audit";
export * from "./schema-changes";
export * from "./schema-mcp";
export * from "./schema-runs";
export * from "./schema-teams";
export * from "./schema-tools";
