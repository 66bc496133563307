const maven = "mvn -B -q -gs packages/servers/pulsar/settings.xml -f tests/interop/java"

/** What the tests run, from the repository's root. docs/other-languages.md shows the same lines. */
export const commands = {
  java: {
    build: [`${maven} generate-sources`, `${maven} package`],
    owner: "java -jar tests/interop/java/target/owner.jar",
    moves: "java -Dloader.main=com.example.owner.client.Moves -jar tests/interop/java/target/owner.jar",
  },
  go: {
    build: ["go -C tests/interop/go generate", "go -C tests/interop/go build -o bin/ ./owner ./moves"],
    owner: "tests/interop/go/bin/owner",
    moves: "tests/interop/go/bin/moves",
  },
  python: {
    build: [
      "pip install -q -r tests/interop/python/requirements.txt",
      "python -m grpc_tools.protoc -I proto proto/nl/task/v1/*.proto --python_out=tests/interop/python --pyi_out=tests/interop/python --grpc_python_out=tests/interop/python",
    ],
    owner: "python tests/interop/python/owner.py",
    moves: "python tests/interop/python/moves.py",
  },
}
