// The value of a panic may point into kept memory, and prints what the kernel wrote there.
package keptpanic

import (
	"fmt"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Reading struct{ Level int }

func (r *Reading) Error() string { return fmt.Sprint("level ", r.Level) }

//gokernel:parallel
func Raise(readings []Reading) {
	for i := range readings {
		if readings[i].Level = i; i == len(readings)-1 {
			panic(&readings[i])
		}
	}
}

func Check(t *testing.T) {
	readings := make([]Reading, 5000)
	kept := gokernel.Keep(readings)
	same.Panic(t, RaiseKernel(t.Context(), readings), func() { Raise(make([]Reading, len(readings))) })
	same.OK(t, kept.Close())
}
