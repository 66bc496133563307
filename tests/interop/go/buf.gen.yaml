version: v2
clean: true
inputs:
  - directory: ../../../proto
# The proto files name no go_package, so that each module can generate them under its own path.
managed:
  enabled: true
  override:
    - file_option: go_package_prefix
      value: example.com/lms/gen
plugins:
  - local: bin/protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: bin/protoc-gen-go-grpc
    out: gen
    opt: paths=source_relative
