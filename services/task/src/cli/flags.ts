import { Config, Option } from "effect"
import { Flag } from "effect/cli"
import { Millis } from "../config/values.ts"

/** A flag that may be left out, and is then undefined. */
export const maybe = <A>(flag: Flag.Flag<A>): Flag.Flag<A | undefined> =>
  Flag.map(Flag.optional(flag), Option.getOrUndefined)

export const toggle = (name: string, description: string) =>
  Flag.Boolean(name).pipe(Flag.withoutNegation, Flag.withDescription(description), Flag.withDefault(false))

/** Never empty: a shell variable that is not set must not widen a filter or a pause. */
export const text = (name: string, metavar: string, description: string) =>
  Flag.String(name).pipe(
    Flag.withMetavar(metavar),
    Flag.withDescription(description),
    Flag.filter(
      (value) => value !== "",
      () => "some text, not an empty one",
    ),
  )

export const count = (name: string, description: string) =>
  Flag.Int(name).pipe(
    Flag.withMetavar("N"),
    Flag.withDescription(description),
    Flag.filter(
      (value) => value > 0,
      () => "1 or more",
    ),
  )

/** In milliseconds. */
export const duration = (name: string, description: string) =>
  Flag.withSchema(text(name, "DURATION", description), Millis)

const timePattern = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/

const parseTime = (value: string) => {
  const [, day = "", clock = "00:00"] = timePattern.exec(value) ?? []
  const time = new Date(`${day}T${clock}`)
  // Date reads 30 February as a day in March.
  const exists = day !== "" && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)
  return exists ? Option.some(time) : Option.none()
}

/** Local time, unless it names an offset. */
export const time = (name: string, description: string) =>
  Flag.filterMap(
    text(name, "TIME", description),
    parseTime,
    () => "a time such as 2026-07-13, 2026-07-13T08:30 or 2026-07-13T08:30:00+08:00",
  )

export const json = toggle("json", "Print JSON, one value a line, for scripts")

export const configFile = text("config", "FILE", "The configuration (NL_TASK_CONFIG)").pipe(
  Flag.withAlias("c"),
  Flag.withFallbackConfig(Config.String("NL_TASK_CONFIG")),
  Flag.withDefault("nl-task.yaml"),
)

export const priority = Flag.Int("priority").pipe(
  Flag.withMetavar("N"),
  Flag.withDescription("A larger priority goes first"),
  Flag.filter(
    (value) => value === (value | 0),
    () => "a whole number that fits 32 bits",
  ),
)
