#!/usr/bin/env bun
// By their subpaths: the package's index loads an HTTP server, sockets and workers, which nothing here uses.
import { runMain } from "@effect/platform-bun/BunRuntime"
import { layer } from "@effect/platform-bun/BunServices"
import { Effect } from "effect"
import { run, teardown } from "./cli/run.ts"

runMain(Effect.provide(run(process.argv.slice(2)), layer), { teardown })
