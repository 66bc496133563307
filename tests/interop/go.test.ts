import { describeWith, freshPostgres } from "../support/index.ts"
import { commands } from "./commands.ts"
import { grpcExampleSuite } from "./grpc-example.ts"

describeWith(["go", "postgres"], "Go", () =>
  grpcExampleSuite({
    commands: commands.go,
    database: async (scope) => {
      const { url } = await scope.use(freshPostgres())
      return { url, env: { DATABASE_URL: url } }
    },
  }),
)
