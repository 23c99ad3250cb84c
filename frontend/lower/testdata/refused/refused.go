// Package refused holds Go that cannot run on a device. A line's comment quotes a part of each reason given for it.
package refused

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
)

func assembly(int) int

func Assembly() int {
	return assembly(1) // want "it reaches assembly; it has no Go body"
}

func Concurrency(c chan int, mu *sync.Mutex) {
	go Assembly()     // want "starts a goroutine"
	c <- 1            // want "uses a channel"
	<-c               // want "uses a channel"
	mu.Lock()         // want "it reaches (*sync.Mutex).Lock; use sync/atomic, or lock outside the loop"
	defer mu.Unlock() // want "it reaches (*sync.Mutex).Unlock"
	select {          // want "uses a channel"
	case <-c:
	default:
	}
}

func Input(n *int) {
	_, _ = fmt.Scan(n) // want "it reaches fmt.Scan"
	_ = os.Remove("")  // want "it reaches os.Remove; do I/O outside the loop"
}

func Random() int {
	return rand.N(6) // want "whose generator all iterations would share"
}

func same[T any](x T) T { return x }

var sameInt = same[int]

func Instance() int {
	return sameInt(1) // want "which instance of a generic function"
}

var kept any

func Keep(n int) {
	kept = func() int { return n } // want "cannot cross to the host"
}
