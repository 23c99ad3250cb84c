// Float scans have one grouping: the same bits on every device, on one core and on many.
package scanfloats

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gokernel/gokernel"

	"programs/same"
)

//gokernel:reduce
func Prefix(sums, x []float32, s float32) float32 {
	for i, v := range x {
		s += v
		sums[i] = s
	}
	return s
}

// prefix is the grouping spelt out: the start, and then a balanced tree for each bit of i.
func prefix(x []float32, start float32, i int) float32 {
	for from := 0; from < i; {
		length := 1 << (bits.Len(uint(i-from)) - 1)
		start += tree(x[from:][:length])
		from += length
	}
	return start + x[i]
}

func tree(x []float32) float32 {
	if len(x) == 1 {
		return x[0]
	}
	return tree(x[:len(x)/2]) + tree(x[len(x)/2:])
}

// A Decay is the map v -> Keep*v + Add.
type Decay struct{ Keep, Add float64 }

func then(f, g Decay) Decay { return Decay{f.Keep * g.Keep, float64(f.Add*g.Keep) + g.Add} }

type Point struct {
	Position, Speed, Growth, Average float64
	Turn                             complex128
}

//gokernel:reduce
func Mixed(points []Point, x []float32) (position, squares float64, rises int) {
	speed, growth, average, turn := 0.25, 1.0, Decay{1, 3}, complex(1, 0)
	for i := range x {
		v := float64(x[i])
		if v > 0 {
			speed = v + speed - 0.25
			rises++
		}
		for range rises % 3 {
			speed--
			speed += 0.875
		}
		points[i].Position, position = position, position+speed
		growth *= 1 + v/1024
		average = then(average, Decay{0.75, v / 4})
		turn *= complex(0.6, 0.8)
		squares += float64(speed * speed)
		points[i].Speed, points[i].Growth, points[i].Average, points[i].Turn = speed, growth, average.Add, turn
	}
	return
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	sizes := []int{1, 7, 2100, 41_003}
	if testing.Short() {
		sizes = sizes[:3]
	}
	for _, n := range sizes {
		x := make([]float32, n)
		for i := range x {
			x[i] = r.Float32()*2 - 1
		}
		sums := make([]float32, n)
		total, err := PrefixKernel(t.Context(), sums, x, 0.3)
		same.OK(t, err)
		same.Bits(t, total, sums[n-1])
		for i := 0; i < n; i += 1 + i/40 {
			same.Bits(t, sums[i], prefix(x, 0.3, i))
		}

		var results []any
		for _, cores := range []int{0, 1, 4} {
			ctx, points := t.Context(), make([]Point, n)
			if cores > 0 {
				ctx = gokernel.WithDevice(ctx, "cpu")
			}
			before := runtime.GOMAXPROCS(cores)
			position, squares, rises, err := MixedKernel(ctx, points, x)
			runtime.GOMAXPROCS(before)
			same.OK(t, err)
			results = append(results, []any{position, squares, rises, points})
		}
		same.Bits(t, results[0], results[1])
		same.Bits(t, results[0], results[2])
		points := make([]Point, n)
		position, squares, rises := Mixed(points, x)
		same.Near(t, results[0], []any{position, squares, rises, points}, 1e-8)
	}
}
