export * from "./assets.ts"
export * from "./bundle-in-child.ts"
export * from "./serve.ts"
