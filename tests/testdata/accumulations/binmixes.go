// Histograms over vectors of bytes, in a nest, beside a panic, and in a loop that runs out of heap and stack and is repeated.
package binmixes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Bytes(data []byte, bins *[256]int32) {
	for _, b := range data {
		bins[b]++
	}
}

//gokernel:reduce
func Checked(keys []int16, bins []int) {
	for _, k := range keys {
		bins[k]++
	}
}

//gokernel:reduce dims=3
func Cube(nx, ny, nz, from int, diagonals []int32) {
	for i := range nx {
		for j := range ny {
			for k := range nz {
				diagonals[from+2*(i+j+k)] += int32(i - k)
				diagonals[from+2*(i+j)+1]++
			}
		}
	}
}

type link struct {
	next *link
	pad  [40]int
}

func chain(n int) *link {
	if n == 0 {
		return nil
	}
	return &link{next: chain(n - 1)}
}

//gokernel:reduce
func Chains(lengths []int, heads []*link, counts []int) (total int) {
	for i, n := range lengths {
		counts[i%len(counts)]++
		heads[i] = chain(n)
		counts[n%len(counts)] += n
		total += n
	}
	return total
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	data, keys := make([]byte, 9001), make([]int16, 2500)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	var gotBytes, wantBytes [256]int32
	for _, part := range [][]byte{data[:1], data[:16], data[3:700], data} {
		Bytes(part, &wantBytes)
		same.OK(t, BytesKernel(t.Context(), part, &gotBytes))
		same.Bits(t, gotBytes, wantBytes)
	}

	for i := range keys {
		keys[i] = int16(r.IntN(10))
	}
	for _, last := range []int16{9, 10, -1} { // the last iteration may fail, so all the others count
		keys[len(keys)-1] = last
		got, want := make([]int, 10), make([]int, 10)
		if err := CheckedKernel(t.Context(), keys, got); last == 9 {
			same.OK(t, err)
			Checked(keys, want)
		} else {
			same.Panic(t, err, func() { Checked(keys, want) })
		}
		same.Bits(t, got, want)
	}

	for _, size := range [][3]int{{1, 1, 1}, {5, 3, 37}, {40, 9, 2}} {
		got, want := make([]int32, 120), make([]int32, 120)
		Cube(size[0], size[1], size[2], 7, want)
		same.OK(t, CubeKernel(t.Context(), size[0], size[1], size[2], 7, got))
		same.Bits(t, got, want)
	}

	lengths := slices.Repeat([]int{0, 1, 2, 3}, 20)
	if !testing.Short() {
		lengths[77] = 6000
	}
	got, want := make([]int, 7), make([]int, 7)
	total, err := ChainsKernel(t.Context(), lengths, make([]*link, len(lengths)), got)
	same.OK(t, err)
	same.Bits(t, total, Chains(lengths, make([]*link, len(lengths)), want))
	same.Bits(t, got, want)
}
