import { readFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { Effect, Predicate, Record, Result, Schema, SchemaIssue } from "effect"
import { parseDocument, type Scalar, visit as visitYaml } from "yaml"
import { ConfigError } from "./config-error.ts"
import { inconsistencies } from "./consistency.ts"
import { type Settings, SettingsSchema } from "./settings.ts"

type Environment = Readonly<Record<string, string | undefined>>

/** Variables that replace a key of the file. Any other value can say `${NAME}`. */
const overrides = {
  NL_TASK_CALLBACK_TYPE: ["callback-type"],
  NL_TASK_DATABASE: ["database"],
  NL_TASK_GRPC_LISTEN: ["grpc", "listen"],
  NL_TASK_HTTP_LISTEN: ["http", "listen"],
  NL_TASK_PULSAR_URL: ["pulsar", "url"],
  NL_TASK_LOG_LEVEL: ["log", "level"],
}

const utf8 = new TextDecoder("utf-8", { fatal: true })

const readText = (path: string): Result.Result<string, string> =>
  Result.try({
    try: () => utf8.decode(readFileSync(path)),
    catch: (error) => (error instanceof TypeError ? `${path} is not UTF-8; save it as UTF-8` : String(error)),
  })

const placeholder = /\$\{(?:file:([^}]+)|([A-Z_][A-Z\d_]*)(?::([^}]*))?)\}/g

/** Fills in `${NAME}`, `${NAME:default}` and `${file:PATH}`, after parsing, so that no value can change the YAML. */
const substitute = (tree: unknown, folder: string, env: Environment) => {
  const faults: Array<string> = []
  const visit = (node: unknown, key: string): unknown => {
    if (Array.isArray(node)) return node.map((item) => visit(item, key))
    if (Predicate.isObject(node)) return Record.map(node, (value, name) => visit(value, key ? `${key}.${name}` : name))
    if (typeof node !== "string") return node
    return node.replace(placeholder, (_, file: string | undefined, name: string, fallback: string | undefined) => {
      const value = file
        ? Result.map(readText(resolve(folder, file)), (text) => text.trim())
        : Result.fromNullishOr(env[name] ?? fallback, () => `the environment variable ${name} is not set`)
      return Result.getOrElse(value, (fault) => (faults.push(`${key}: ${fault}`), ""))
    })
  }
  return { tree: visit(tree, ""), faults }
}

// Values are never echoed: any of them may be a secret.
const format = SchemaIssue.makeFormatterStandardSchemaV1({
  leafHook: (issue) => {
    if (issue._tag === "MissingKey") return issue.annotations?.messageMissingKey ?? "is missing"
    if (issue._tag !== "UnexpectedKey" || issue.ast._tag !== "Objects") return SchemaIssue.defaultLeafHook(issue)
    return `is not a known key; the keys here are: ${issue.ast.propertySignatures.map(({ name }) => String(name)).join(", ")}`
  },
})

// YAML is read with every scalar as text, and the schema says which are numbers. So a point "007" stays "007".
const decode = Schema.decodeUnknownResult(
  Schema.toCodecStringTree(Schema.Struct({ nl: Schema.Struct({ task: SettingsSchema }) })),
  { errors: "all", onExcessProperty: "error" },
)

/** YAML spells a boolean in three ways, and the schema knows one. */
const lowerBoolean = (place: unknown, node: Scalar) => {
  const text = String(node.value)
  if (place === "value" && node.type === "PLAIN" && /^(True|TRUE|False|FALSE)$/.test(text))
    node.value = text.toLowerCase()
}

const parse = (text: string, folder: string, env: Environment): Result.Result<Settings["Service"], Array<string>> => {
  const document = parseDocument(text, { schema: "failsafe", merge: true })
  visitYaml(document, { Scalar: lowerBoolean })
  // Only the first line: the rest quotes the file.
  if (document.errors.length > 0)
    return Result.fail(document.errors.map(({ message }) => message.replace(/:?\n.*/s, "")))
  const plain = Result.try({
    try: (): unknown => {
      for (const [name, path] of Object.entries(overrides))
        if (env[name]) document.setIn(["nl", "task", ...path], env[name])
      return document.toJS() ?? { nl: { task: {} } }
    },
    catch: (error) => [String(error)],
  })
  if (Result.isFailure(plain)) return Result.fail(plain.failure)

  const { tree, faults } = substitute(plain.success, folder, env)
  if (faults.length > 0) return Result.fail(faults)
  const decoded = decode(tree)
  if (Result.isFailure(decoded)) {
    return Result.fail(
      format(decoded.failure.issue).issues.map(
        ({ path = [], message }) => `${path.filter(Predicate.isPropertyKey).join(".") || "the file"}: ${message}`,
      ),
    )
  }
  const settings = decoded.success.nl.task
  const inconsistent = [...inconsistencies(settings)].map((fault) => `nl.task.${fault}`)
  if (inconsistent.length > 0) return Result.fail(inconsistent)
  // Relative to the file, so that a start from another folder never opens a new, empty database.
  const database = settings.database.replace(
    /^sqlite:(?:\/\/(?=\/))?(.+)/,
    (_, path: string) => `sqlite:${resolve(folder, path)}`,
  )
  return Result.succeed({ ...settings, database })
}

/** Characters that look right in an editor, and that YAML's own errors do not name. */
const lookalikes = [
  [/^ *\t/, "is indented with a tab; use spaces"],
  [/^[^#"']*[\u00a0\u3000]/, "has a no-break or full-width space; use a plain one"],
  [/^[^#"']*：/, 'has a full-width colon; use ": "'],
] as const

const parseSaved = (text: string, folder: string, env: Environment) => {
  const lines = text.split(/\r\n?|\n/)
  return Result.mapError(parse(lines.join("\n"), folder, env), (faults) => [
    ...lookalikes.flatMap(([pattern, advice]) => {
      const index = lines.findIndex((line) => pattern.test(line))
      return index < 0 ? [] : `line ${index + 1} ${advice}`
    }),
    ...faults,
  ])
}

const toEffect = (source: string, result: ReturnType<typeof parse>) =>
  Effect.mapError(
    Effect.fromResult(result),
    (faults) => new ConfigError({ message: [`${source} cannot be used:`, ...faults].join("\n  ") }),
  )

/** `folder` is what relative paths start from. */
export const parseSettings = (text: string, folder: string, env: Environment = {}) =>
  Effect.suspend(() => toEffect("The configuration", parseSaved(text, folder, env)))

export const loadSettings = (file: string, env: Environment = process.env) =>
  Effect.suspend(() =>
    toEffect(
      file,
      readText(file).pipe(
        Result.mapError((fault) => [fault]),
        Result.flatMap((text) => parseSaved(text, dirname(resolve(file)), env)),
      ),
    ),
  )
