// A panic's text is that of its operands before the deferred calls, or else the call is unfit.
package latemessages

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"programs/same"
)

func must(ok bool, format string, operands ...any) {
	if !ok {
		panic(fmt.Sprintf(format, operands...))
	}
}

func check(mode int) {
	s, m := []int{mode}, map[int]int{1: mode}
	defer clear(s)
	defer clear(m)
	must(mode != 1, "bad %v %v %v", mode, struct{ name string }{"x"}, errors.New("y"))
	must(mode != 2, "bad %v", s)
	if mode == 3 {
		panic(fmt.Sprintf("bad %v", m))
	}
}

//gokernel:parallel
func Validate(modes []int) {
	for _, mode := range modes {
		check(mode)
		must(mode != 4, "bad %v", []int{mode})
	}
}

func Check(t *testing.T) {
	same.OK(t, ValidateKernel(t.Context(), []int{0}))
	for mode := 1; mode <= 4; mode++ {
		err := ValidateKernel(t.Context(), []int{0, mode})
		if changes := mode == 2 || mode == 3; changes && strings.Contains(fmt.Sprint(err), "a deferred call may change") {
			continue
		}
		same.Panic(t, err, func() { Validate([]int{0, mode}) })
	}
}
