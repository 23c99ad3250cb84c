// This file lets the Go compiler accept the functions without bodies in hooks.go.
