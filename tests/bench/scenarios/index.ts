import { lifecycle } from "./lifecycle.ts"

export const scenarios = { lifecycle }
