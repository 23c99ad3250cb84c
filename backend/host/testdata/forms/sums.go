package forms

import (
	"math"

	"example.com/m/units"
)

type Stats struct {
	Count int
	Inner struct{ Low, High int }
	Gain  int
	Bins  [4]int
}

//gokernel:reduce
func Places(x []int, s *Stats, sums []int, k int) {
	for _, v := range x {
		c := &s.Inner
		c.Low, c.High = min(c.Low, v, 50), max(v, c.High)
		if p := &sums[k]; v > 0 {
			*p = v*s.Gain + *p - 1
		}
		(*s).Count++
		s.Count -= 3
		s.Bins[2] &^= v
		sums[0] ^= v
	}
}

//gokernel:reduce
func Quarters(x []int, sum float64, z complex128) (float64, complex128, bool, bool) {
	all, none := true, true
	for _, v := range x {
		sum -= float64(v) / 4
		z += complex(float64(v), 0)
		all = all && v > -90 && v < 99
		if v == 7 {
			none = false
		}
	}
	return sum, z, all, none
}

//gokernel:reduce
func NegativeZero(x []int) (sum float64, product complex128) {
	sum, product = math.Copysign(0, -1), complex(math.Inf(1), 1)
	for _, v := range x {
		if v > 1000 {
			sum += float64(v)
			product *= complex(float64(v), 0)
		}
	}
	return sum, product
}

type Best struct {
	Value float64
	At    int
}

//gokernel:reduce
func Extremes(x []float64, start float64) (first, last, even Best, whole Best, seen bool) {
	first.Value, last.Value, even.Value, whole.Value = start, start, start, start
	for i, v := range x {
		if first.Value > v {
			first.Value = v
			first.At, seen = i, true
		}
		if d := -v; d >= last.Value {
			last.Value, last.At = d, i // the last of equals
		}
		if i%2 == 0 && x[i] <= even.Value {
			even.Value = x[i]
		}
		if v > whole.Value {
			whole = Best{At: i, Value: v}
		}
	}
	return
}

type Affine struct{ A, B uint32 }

func (f Affine) Then(g Affine) Affine { return Affine{f.A * g.A, f.B*g.A + g.B} }

func compose(f, g Affine) Affine { return f.Then(g) }

func gcd(a, b uint8) uint8 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

//gokernel:reduce
func Custom(x []int, forward, backward Affine) (Affine, Affine, uint8) {
	var divisor uint8
	for i, v := range x {
		term := Affine{uint32(2*v + 1), uint32(i)}
		if v%3 != 0 {
			forward = forward.Then(term)
		}
		backward = compose(term, backward)
		divisor = gcd(divisor, 60)
	}
	return forward, backward, divisor
}

//gokernel:reduce
func Foreign(x []int, trip *units.Trip) {
	for _, v := range x {
		trip.Length += trip.Step
		trip.Stops += units.Scale(v)
	}
}

//gokernel:reduce
func AtPanic(x []int) (count, sum int) {
	defer func() { _ = recover() }()
	for _, v := range x {
		count++
		sum += 1000 / v
	}
	return count, sum
}

//gokernel:reduce
func Guarded(x []int) bool {
	ok := true
	for i := range x {
		ok = ok && x[i] != 1 && 100/x[i] != 1000
	}
	return ok
}

//gokernel:reduce dims=2
func Cells(rows, columns, sums []int) {
	for range rows {
		for range len(columns) {
			sums[columns[0]&1]++
		}
	}
}
