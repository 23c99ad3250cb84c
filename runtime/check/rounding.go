package check

import "math"

// rounds reports whether the rules let floats differ between two runs of a stub.
func (t *trial) rounds(got, want outcome) bool {
	return t.sumsFreely(got, want) || got.onDevice && (t.Approximates || t.FastMath || hostFuses)
}

// sumsFreely reports whether they may group a sum differently: in a histogram, or in a loop that only one had to run as written.
func (t *trial) sumsFreely(got, want outcome) bool {
	return t.Scatters && got.runs > 0 || t.Regroups && got.runs != want.runs
}

// hostFuses says whether Go fuses multiplications and additions here, which devices do not.
var hostFuses = multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0

//go:noinline
func multiplyAdd(x, y, z float64) float64 { return x*y + z }

// tolerance allows for an error of a few ulp that has since lost two thirds of its digits. A sum whose
// grouping is free may also be off by an ulp for each term: of its own size, or of theirs if they cancel.
func (t *trial) tolerance(o outcome, freeSums bool) func(got, want float64, bits int) bool {
	terms, largest := 0.0, 0.0
	if freeSums {
		terms, largest = float64(o.iterations), t.before.Magnitude()
	}
	return func(got, want float64, bits int) bool {
		ulp, size := t.ulp(bits), max(1, math.Abs(got), math.Abs(want))
		return !math.IsInf(size, 0) && math.Abs(got-want) <= math.Cbrt(ulp)*size+terms*ulp*max(size, largest)
	}
}

// cancellation allows for terms that are far larger than the data and than their sum, which only the loop has seen.
func (t *trial) cancellation(o outcome) func(got, want float64, bits int) bool {
	near := t.tolerance(o, true)
	return func(got, want float64, bits int) bool {
		return near(got, want, bits) || math.Abs(got-want) <= float64(o.iterations)*math.Sqrt(t.ulp(bits))
	}
}

func (t *trial) ulp(bits int) float64 {
	if bits == 32 || t.Single {
		return 0x1p-23
	}
	return 0x1p-52
}
