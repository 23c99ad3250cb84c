// Package memory puts a kernel's data on a device, and knows where the newest
// contents of kept values are.
//
// A [Stage] is the data of one kernel loop. What is not kept is marshalled for
// it, and comes back at Commit. [Keep] enters the pointer-free parts of some
// values in one table of segments, keyed by host address. A segment has a
// replica on each device that has used it, and a replica has two sets of spans:
//
//   - valid: the device has the newest contents;
//   - dirty, a subset of valid: only this device has them.
//
// The host is up to date wherever no replica is dirty. Bytes move when they are
// needed and not before. The parts of a kept value that hold pointers are
// marshalled at every call, and point into the replicas.
//
// # Locks
//
// A Device's lock guards its driver, and is held from Stage until Commit or
// Discard. The table's lock guards all segments and replicas, and is taken
// last. Whoever needs several devices starts with none and takes them in one
// order. So [ForHost], [ForHostRange], [Keep] and the methods of [Kept] must be
// called with no Device locked.
//
// This package serves generated code and is not offered for import.
package memory
