export * from "./database.ts"
export * from "./sql-error.ts"
