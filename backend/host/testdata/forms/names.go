package forms

import (
	"errors"
	context "math/bits"
)

type counter struct{ n int }

var loop, block = 3, 4

//gokernel:reduce
func Hidden(ctx, err, call []int, int int, len, true, any, nil, gkruntime, k, p, lo, start, partial float64) (float64, counter) {
	tally := counter{}
	counter := 2
	for bool, v := range ctx {
		err[bool] = v + call[bool] + int + loop*block + context.OnesCount(uint(v))
		if w := len * float64(v); w <= start {
			start = w
		}
		partial += true + any + nil + gkruntime + k + p + lo
		tally.n += counter
	}
	return start + partial, tally
}

//gokernel:parallel
func (Grid) Unnamed(_ int, größe []int, _, _ string, rest ...int) {
	for 数 := range größe {
		größe[数] += len(rest)
	}
}

var errEmpty = errors.New("empty")

//gokernel:parallel name=Checked
func Fallible(x []int, _ ...bool) (n int, err error) {
	if len(x) == 0 {
		return 0, errEmpty
	}
	for i := range x { x[i]++ }
	return len(`two
lines`), nil
}

//gokernel:parallel
func Line(x []int, at int) {

	for i := range x {


		x[i] = 1; x[i] += 2
		x[i] = x[i+at]
	}
}
