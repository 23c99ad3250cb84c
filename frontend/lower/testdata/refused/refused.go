// Package refused holds Go that cannot run on a device. A line's comment quotes a part of each reason given for it.
package refused

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"
)

type message string

func assembly(int) int

func Allocations(x []int, s string, n int) {
	x = append(x, 1)      // want "calls append"
	x = make([]int, n)    // want "makes a slice"
	x = make([]int, n, 8) // want "makes a slice"
	s += "!"              // want "builds a string"
	_ = []byte(s)         // want "builds a string"
}

func Maps(m map[int]int) (n int) {
	m[1] = 2           // want "uses a map"
	n, _ = m[1]        // want "uses a map"
	n += len(m)        // want "uses a map"
	delete(m, 1)       // want "uses a map"
	for k := range m { // want "uses a map"
		n += k
	}
	return n
}

func Interfaces(a, b any, err error) bool {
	a = 1           // want "uses an interface"
	_, _ = b.(int)  // want "uses an interface"
	_ = err.Error() // want "uses an interface"
	err = nil
	return a == b && err != nil // want "compares interfaces"
}

func apply(f func(int) int) int {
	return f(1) // want "func value"
}

func Funcs(n int) int {
	f := func(x int) int { return x + n } // want "func value"
	return apply(f)
}

func Concurrency(c chan int, mu *sync.Mutex, n *atomic.Int64) {
	go Funcs(1)       // want "starts a goroutine"
	c <- 1            // want "uses a channel"
	<-c               // want "uses a channel"
	mu.Lock()         // want "it reaches (*sync.Mutex).Lock; use sync/atomic, or lock outside the loop"
	defer mu.Unlock() // want "defer or recover"
	n.Add(1)          // want "(*atomic.Int64).Add"
	select {          // want "uses a channel"
	case <-c:
	default:
	}
}

func Output(n int) {
	fmt.Println(n, "and", n) // want "it reaches fmt.Println"
	println(n)               // want "it prints"
	_ = os.Remove("")        // want "it reaches os.Remove; do I/O outside the loop"
}

func Panics(n int, err error) {
	switch n {
	case 0:
		panic(err) // want "not a constant of type string"
	case 1:
		panic(message("named")) // want "not a constant of type string"
	case 2:
		panic(n) // want "not a constant of type string"
	}
}

func LowLevel(p *int) int {
	_ = unsafe.Pointer(p)  // want "package unsafe"
	_ = unsafe.Slice(p, 1) // want "package unsafe"
	return assembly(1)     // want "it reaches assembly; it has no Go body"
}
