// Package lms builds the two plugins that go.mod pins, and generates the stubs with them.
package lms

//go:generate go build -o bin/ tool
//go:generate bun x --no-install buf generate
