package math

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var samples = flag.Int("samples", 600, "arguments to draw from each interval")

// An interval is sampled evenly by value and, if it has one sign, by bit pattern too.
type interval struct{ lo, hi float64 }

func (in interval) draw(random *rand.Rand) float64 {
	if in.lo > 0 && random.IntN(2) == 0 {
		lo, hi := math.Float64bits(in.lo), math.Float64bits(in.hi)
		return math.Float64frombits(lo + random.Uint64N(hi-lo))
	}
	return in.lo + (in.hi-in.lo)*random.Float64()
}

const (
	least        = math.SmallestNonzeroFloat64
	expOverflow  = 709.782712893384   // the last argument with a finite result
	expUnderflow = -745.1332191019411 // the last with a result above zero
)

var functions = []struct {
	name       string
	ours, std  func(float64) float64
	exact      func(float64) *big.Float
	ulps       float64 // from the exact value
	ulpsFromGo uint64
	intervals  []interval
	seams      []float64 // where the method, or the kind of result, changes
}{
	{
		"Exp", Exp, math.Exp, func(x float64) *big.Float { return exactExp(exact(x)) }, 1, 2,
		[]interval{{-1, 1}, {-40, 40}, {least, 1}, {expUnderflow, -700}, {700, expOverflow}, {-700, 700}},
		[]float64{math.Ln2 / 2, -math.Ln2 / 2, 708, -708, -1022 * math.Ln2, expOverflow, expUnderflow, 710, -746},
	},
	{
		"Log", Log, math.Log, exactLog, 1, 2,
		[]interval{{0.5, 2}, {0.69, 0.72}, {1.4, 1.43}, {1 - 1e-6, 1 + 1e-6}, {0.01, 100}, {least, 0x1p-1022}, {least, math.MaxFloat64}},
		[]float64{0.5, 2, 0x1.6a09ep-1, 0x1.6a09ep0, 0x1p-1022, 9 * least, 0x1p1023},
	},
	{
		"Erf", Erf, math.Erf, exactErf, 1.5, 2,
		[]interval{{-1, 1}, {0.8, 1.5}, {-7, 7}, {least, 1}},
		[]float64{1, -1, 5.9216, 0x1p-1022, 9 * least},
	},
	{
		"Erfc", Erfc, math.Erfc, exactErfc, 4, 7,
		[]interval{{-1, 1}, {0.5, 3}, {-7, 7}, {7, 28}, {26, 27.3}, {least, 1}},
		[]float64{26.5433, 27.2260, 27.25},
	},
}

func TestAccuracy(t *testing.T) {
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var arguments []float64
			for _, in := range f.intervals {
				for range *samples {
					arguments = append(arguments, in.draw(random))
				}
			}
			for _, seam := range f.seams {
				for step := range uint64(9) {
					arguments = append(arguments, math.Float64frombits(math.Float64bits(seam)+step-4))
				}
			}

			var worst, at float64
			for _, x := range arguments {
				got, want := f.ours(x), f.exact(x)
				if rounded, _ := want.Float64(); rounded == 0 || math.IsInf(rounded, 0) {
					if got != rounded {
						t.Errorf("%s(%v) = %v, want %v", f.name, x, got, rounded)
					}
				} else if ulps := errorInUlps(got, want); ulps > worst {
					worst, at = ulps, x
				}
			}
			if worst > f.ulps {
				t.Errorf("the error should be at most %v ulp", f.ulps)
			}
			t.Logf("the greatest error is %.2f ulp, at %v", worst, at)
		})
	}
}

func TestCloseToGo(t *testing.T) {
	for _, f := range functions {
		random := rand.New(rand.NewPCG(3, 4))
		for _, in := range f.intervals {
			for range 100 * *samples {
				x := in.draw(random)
				got, want := f.ours(x), f.std(x)
				if f.name == "Exp" && x > 709 || f.name == "Log" && x < 0x1p-1022 {
					continue // Go's assembly for amd64 is wrong here, unlike its portable code
				}
				a, b := math.Float64bits(got), math.Float64bits(want)
				if max(a, b)-min(a, b) > f.ulpsFromGo {
					t.Errorf("%s(%v) = %v, and in Go %v", f.name, x, got, want)
					break
				}
			}
		}
	}
}

func TestSpecialCases(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, f := range functions {
		arguments := []float64{0, minusZero, inf, -inf, nan, -nan, math.Float64frombits(infinityBits | 1), math.Float64frombits(math.MaxUint64), -least, -math.MaxFloat64}
		for x := 750.0; x < inf; x *= 1.7 { // on past where a multiple of ln 2 outgrows 32 bits, and then 52
			arguments = append(arguments, -x)
			if f.name != "Log" {
				arguments = append(arguments, x)
			}
		}
		for _, x := range arguments {
			got, want := f.ours(x), f.std(x)
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s(%v) = %v, want %v", f.name, x, got, want)
			}
		}
	}
	if got := Log(1); math.Float64bits(got) != 0 {
		t.Errorf("Log(1) = %v, want 0", got)
	}
}

// Programs count digits by truncating Log10, where one ulp can change the answer.
func TestLogOfPowersOfTenIsAsInGo(t *testing.T) {
	for x := 1.0; x <= 1e22; x *= 10 {
		if Log(x) != math.Log(x) {
			t.Errorf("Log(%v) = %v, and in Go %v", x, Log(x), math.Log(x))
		}
	}
}

func TestErfcStaysOnItsSideOfOne(t *testing.T) {
	for x := 1e-20; x < 1e-12; x *= 1.001 {
		if Erfc(x) > 1 || Erfc(-x) < 1 {
			t.Fatalf("Erfc(±%v) = %v and %v", x, Erfc(x), Erfc(-x))
		}
	}
}
