// Package check is GOKERNEL_CHECK: it runs the plain function on a copy of what
// a stub was given, and reports the first difference that the rules do not allow.
//
// Most calls agree bit for bit, and cost one plain run. A difference is put to
// further witnesses, each run on a copy of its own:
//
//   - The stub with its loops as written. It is the plain function as that was
//     generated, so it must agree bit for bit, whatever the floats do.
//   - The stub's CPU path on one core. It keeps the order of iterations but
//     groups floats as every device does, so the call must agree with it bit for bit.
//   - The stub on the same device. What it leaves alone, another goroutine wrote.
//
// Only where a device need not give the same bits is there a tolerance. What
// cannot be decided is said on standard error, and is not an error.
//
// This package serves generated code and is not offered for import.
package check
