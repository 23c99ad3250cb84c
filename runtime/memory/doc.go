// Package memory puts a kernel's data on a device, leaves it there while that
// pays, and knows where its newest contents are.
//
// A [Stage] is the data of one kernel loop. It lies in the segments of two
// tables: the process's has what [Keep] keeps, and that of a call's [Scope] has
// the rest, until the call ends. Calls share only what is kept, because any code
// may change other memory between them. A segment is one array, or a bundle of
// the small objects of a pointer graph. It has a replica on each device that
// has used it, and a replica has three sets of spans, each within the one before:
//
//   - valid: the device has the newest contents;
//   - dirty: only this device may have them;
//   - proved: no other goroutine can own them, as when every byte has been written.
//
// The host is up to date wherever no replica is dirty. Bytes move when they are
// needed and not before. Other goroutines may own what is dirty but not proved,
// so that is compared with the bytes as sent, and only changes are stored. Those
// bytes are in a record on the host or, for a large array, in a shadow on the device.
//
// A replica holds pointers in the device's form, as links. They are never newer
// there: memory in which a loop may change pointers is marshalled for that loop
// alone, as is whatever else fits no segment. A view remembers the walk of a
// graph until one of its links changes. Loops number types and funcs differently,
// so a view puts its own numbers back after another has used its replicas.
//
// # Locks
//
// A Device's lock guards its driver and its views, and is held from Stage until
// Commit or Discard. A table's lock guards its segments and replicas, and is
// taken after those of devices. Only the holder of a Device's lock takes those of
// several tables. Whoever needs several devices starts with none and takes them in
// one order. So all but [Scope.Stage] and [Scope.Alloc] are called with no Device locked.
//
// This package serves generated code and is not offered for import.
package memory
