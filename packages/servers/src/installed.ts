import { Effect } from "effect"
import { MissingProgram } from "./errors.ts"

const advice: Readonly<Record<string, string>> = {
  initdb: 'install PostgreSQL ("apt install postgresql", "brew install postgresql"), or set NL_TEST_POSTGRES_URL',
  "redis-server": 'install Redis ("apt install redis-server", "brew install redis"), or set NL_TEST_REDIS_URL',
  java: 'install Java 17 or later ("apt install default-jdk-headless", "brew install openjdk")',
  mvn: 'install Maven ("apt install maven", "brew install maven")',
  chromium: 'install it ("apt install chromium")',
  grpcurl: 'install it ("brew install grpcurl", or from conda-forge)',
  temporal: 'install it ("brew install temporal", or temporalio-cli from conda-forge)',
  micromamba: "install it from https://mamba.readthedocs.io",
}

export const missingProgram = (program: string, how = advice[program] ?? "install it, and put it on PATH") =>
  new MissingProgram({ program, message: `${program} was not found: ${how}` })

/** The path of a program on PATH. */
export const findProgram = (program: string): Effect.Effect<string, MissingProgram> =>
  Effect.suspend(() => {
    const path = Bun.which(program, { PATH: process.env.PATH ?? "" })
    return path ? Effect.succeed(path) : Effect.fail(missingProgram(program))
  })
