// Package bsp runs bulk-synchronous programs: the same function on several ranks,
// which compute by themselves and exchange data only at [Process.Sync].
//
// Started plainly, the ranks are goroutines. Under Open MPI's mpirun they are its
// processes, which must all run the same binary. The results are the same.
//
// A rank can put to and get from the slices that all have registered ([Register]),
// send messages ([NewMailbox]), and combine a value from each ([AllReduce]). Values
// are always copied: numbers, and structs and arrays of them, as they lie in memory;
// others with all that they reach, cycles and sharing included. Funcs, channels and unique handles cannot travel.
//
// Slices may be kept on a device by [gokernel.Keep]. Only the elements that are
// put or got then cross to the host, and no Fetch or Update is needed for them.
//
// # Failure
//
// Nothing but [Run] returns an error. A rank that panics, aborts, returns an error, misuses
// this package, or does not call Sync when the others do, ends the job with an error that names
// it. The other ranks' contexts end, and their next Sync ends their goroutines, as [runtime.Goexit] does.
//
// Under mpirun, where the other ranks can be reached only by ending this
// process, the error is printed to standard error and the exit status is 1.
package bsp
