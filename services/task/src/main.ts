#!/usr/bin/env bun
import { BunRuntime, BunServices } from "@effect/platform-bun"
import { Console, Effect } from "effect"
import { Command, Flag } from "effect/cli"
import { version } from "../package.json"
import { loadSettings } from "./config/load.ts"
import { serve } from "./service.ts"

const serveCommand = Command.make("serve", { config: Flag.String("config") }, ({ config }) =>
  Effect.flatMap(loadSettings(config), serve).pipe(
    Effect.catch(({ message }) =>
      Effect.andThen(
        Console.error(message),
        Effect.sync(() => (process.exitCode = 2)),
      ),
    ),
  ),
)

Command.make("nl-task").pipe(
  Command.withSubcommands([serveCommand]),
  Command.run({ version }),
  Effect.provide(BunServices.layer),
  BunRuntime.runMain,
)
