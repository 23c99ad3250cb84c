// Printed text comes out in the plain loop's order, and ends with the first iteration that fails.
package printing

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"programs/same"
)

func countDown(from int) {
	defer fmt.Print(from, from+1, "\n")
	for k := range 2 {
		defer fmt.Printf("%d ", from+k)
	}
}

//gokernel:parallel
func Log(sizes []int, divisors []int) {
	for i, by := range divisors {
		if i%3 == 0 {
			countDown(i)
		}
		sizes[i], _ = fmt.Printf("%d/%d = ", i, by)
		fmt.Println(i/by, "exactly", i%by == 0)
	}
}

// output is what run prints.
func output(t *testing.T, run func()) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	same.OK(t, err)
	defer file.Close()
	defer func(usual *os.File) { os.Stdout = usual }(os.Stdout)
	os.Stdout = file
	run()
	text, err := os.ReadFile(file.Name())
	same.OK(t, err)
	return string(text)
}

func Check(t *testing.T) {
	const n, failing = 700, 600
	divisors, got, want := make([]int, n), make([]int, n), make([]int, n)
	for i := range divisors {
		divisors[i] = 1 + i%7
	}
	same.Bits(t, output(t, func() { same.OK(t, LogKernel(t.Context(), got, divisors)) }), output(t, func() { Log(want, divisors) }))
	same.Bits(t, got, want)

	divisors[failing] = 0
	var err error
	text := output(t, func() { err = LogKernel(t.Context(), got, divisors) })
	same.Bits(t, text, output(t, func() { same.Panic(t, err, func() { Log(want, divisors) }) }))
}
