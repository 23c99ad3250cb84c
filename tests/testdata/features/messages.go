// In the argument of panic, any format and any operand will do.
package messages

import (
	"errors"
	"fmt"
	"testing"

	"programs/same"

	"github.com/gokernel/gokernel"
)

var ErrRange = errors.New("out of range")

type Cell struct {
	Row  int
	Tags map[string]float64
}

//gokernel:parallel
func Reject(cells []Cell, modes []int, format string) {
	for i, mode := range modes {
		switch mode {
		case 1:
			panic(fmt.Sprintf(format, cells[i], 2.5))
		case 2:
			panic(fmt.Errorf("%+v: %w", &cells[i], ErrRange))
		case 3:
			panic(fmt.Sprintln(modes, "modes"))
		case 4:
			panic("row " + fmt.Sprint([]int{cells[i].Row, i}))
		}
	}
}

func pop(n int) (text string) {
	stack := []int{n, n + 1}
	defer func() { text = recover().(string) }()
	defer clear(stack)
	panic(fmt.Sprintf("stack %v", stack))
}

//gokernel:parallel
func Recover(out []string) {
	for i := range out {
		out[i] = pop(i)
	}
}

func Check(t *testing.T) {
	cells := []Cell{{}, {7, map[string]float64{"a": 0.5}}}
	for mode := 1; mode <= 4; mode++ {
		modes := []int{0, mode}
		err := RejectKernel(t.Context(), cells, modes, "%v %6.2e")
		same.Panic(t, err, func() { Reject(cells, modes, "%v %6.2e") })
		if p, ok := errors.AsType[*gokernel.PanicError](err); ok {
			cause, _ := p.Value.(error)
			_, isString := p.Value.(string)
			same.Bits(t, []bool{errors.Is(cause, ErrRange), isString}, []bool{mode == 2, mode != 2})
		}
	}
	got := make([]string, 2)
	same.OK(t, RecoverKernel(t.Context(), got))
	same.Bits(t, got, []string{pop(0), pop(1)})
}
