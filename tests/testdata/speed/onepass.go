// Exact scans and filters run in one pass where groups may wait for each other, with the results of several.
package onepass

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:reduce
func Prefix(x []int32, start int32) int32 {
	sum := start
	for i, v := range x {
		sum += v
		x[i] = sum
	}
	return sum
}

// Depths has a level whose terms read another's.
//
//gokernel:reduce
func Depths(deepest, x []int64) {
	var depth, most int64
	for i, v := range x {
		depth += v
		most = max(most, depth)
		deepest[i] = most
	}
}

//gokernel:reduce
func Split(x, odd []int32, low []uint8) ([]int32, []uint8) {
	for _, v := range x {
		if v&1 == 1 {
			odd = append(odd, v)
		}
		if v&6 == 0 {
			low = append(low, uint8(v), 7)
		}
	}
	return odd, low
}

//gokernel:reduce
func LastLeast(x []float32) (at int) {
	least := float32(5)
	for i, v := range x {
		if v <= least {
			least, at = v, i
		}
	}
	return at
}

func numbers[T int32 | int64 | float32](n int, scale T) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(int32(uint32(i)*2654435761)>>20) * scale
	}
	return x
}

func checkScans(t *testing.T, n int) {
	got, want := numbers[int32](n, 1001), numbers[int32](n, 1001)
	sum, err := PrefixKernel(t.Context(), got, 5)
	same.OK(t, err)
	same.Bits(t, sum, Prefix(want, 5))
	same.Bits(t, got, want)

	x, deepest, wantDeepest := numbers[int64](n, 1<<30+1), make([]int64, n), make([]int64, n)
	same.OK(t, DepthsKernel(t.Context(), deepest, x))
	Depths(wantDeepest, x)
	same.Bits(t, deepest, wantDeepest)
}

// checkFilters returns the launches of a call that finds the slices' capacity on the device.
func checkFilters(t *testing.T, n int) (launches int) {
	x := numbers[int32](n, 1)
	odd, low := slices.Repeat([]int32{-2}, n+9), slices.Repeat([]uint8{9}, 2*n+9)
	wantOdd, wantLow := slices.Clone(odd), slices.Clone(low)
	kept := gokernel.Keep(odd, low)
	for _, length := range []int{0, 3} {
		var gotOdd []int32
		var gotLow []uint8
		launches = same.Launches(t, func() (err error) {
			gotOdd, gotLow, err = SplitKernel(t.Context(), x, odd[:length], low[:length])
			return err
		})
		plainOdd, plainLow := Split(x, wantOdd[:length], wantLow[:length])
		same.Bits(t, []int{len(gotOdd), len(gotLow)}, []int{len(plainOdd), len(plainLow)})
	}
	same.OK(t, kept.Close())
	same.Bits(t, odd, wantOdd)
	same.Bits(t, low, wantLow)
	return launches
}

func Check(t *testing.T) {
	const tile = 4096
	sizes := []int{tile, 3*tile + 1}
	if !testing.Short() {
		sizes = append(sizes, 64*tile, 131*tile-1)
	}
	t.Setenv("GOKERNEL_ONE_PASS", "0")
	several := checkFilters(t, 2*tile)
	t.Setenv("GOKERNEL_ONE_PASS", "1")
	if one := checkFilters(t, 2*tile); several > 0 && one != 1 {
		t.Errorf("a filter into kept capacity took %d launches", one)
	}
	for _, n := range sizes {
		checkScans(t, n)
		checkFilters(t, n)

		for _, x := range [][]float32{numbers[float32](n, 1), slices.Repeat([]float32{6}, n), make([]float32, n)} {
			at, err := LastLeastKernel(t.Context(), x)
			same.OK(t, err)
			same.Bits(t, at, LastLeast(x))
		}
	}
}
