// Package runtime runs the kernel loops of generated stubs.
//
// A stub is the user's function between [Begin] and [Call.End]. At each kernel
// loop it calls [Call.Loop] with a closure that describes this execution of it:
// the counters, the variables that it uses and its code for the CPU. The
// compiler's knowledge of the loop comes as data, a [plan.Loop]. From the two,
// Call.Loop
//
//  1. reads the values that are the same for all iterations, and bounds the
//     expressions that the plan builds from them;
//  2. works out which bytes the loop touches, and has the stub run it as written
//     if they overlap so that iterations would depend on each other;
//  3. runs it on all cores, or stages its memory on a device and launches kernels;
//  4. assigns the accumulators, and raises the panic of the first iteration that
//     failed, or hands the stub its record if it left the loop.
//
// Data stays on the device after a loop. So before its host code touches memory,
// the stub claims it, by [Call.Claim] or [Call.ClaimAll], and End fetches the rest.
//
// A device works on a copy. So when its heap or stacks turn out too small, the
// attempt is discarded with all that it wrote and printed, and the loop starts
// again with more; and when nothing is enough, the CPU can still take over.
//
// A floating-point accumulation is grouped as the balanced binary tree over
// iteration numbers. Every aligned run of 2^k iterations is a subtree, so the
// CPU's blocks and a device's tiles give the same bits whatever their sizes.
//
// This package serves generated code and is not offered for import.
package runtime
