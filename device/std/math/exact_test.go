package math

import (
	"math"
	"math/big"
)

// This file computes the functions from their series, to far more bits than a float64 has.

const precision = 192

func exact(x float64) *big.Float { return fresh().SetFloat64(x) }

func fresh() *big.Float { return new(big.Float).SetPrec(precision) }

// series sums first and the terms after it, the nth being its predecessor times x*up/down.
func series(first, x *big.Float, ratio func(n float64) (up, down float64)) *big.Float {
	sum, term := fresh().Set(first), fresh().Set(first)
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-precision; n++ {
		up, down := ratio(n)
		term.Mul(term, x).Mul(term, big.NewFloat(up)).Quo(term, big.NewFloat(down))
		sum.Add(sum, term)
	}
	return sum
}

func exactExp(x *big.Float) *big.Float {
	const halvings = 16
	y := series(exact(1), fresh().SetMantExp(x, -halvings), func(n float64) (float64, float64) { return 1, n })
	for range halvings {
		y.Mul(y, y)
	}
	return y
}

// exactLog refines an estimate by two steps of Newton's method.
func exactLog(x float64) *big.Float {
	fraction, exponent := math.Frexp(x)
	y := exact(math.Log(fraction) + float64(exponent)*math.Ln2)
	for range 2 {
		step := fresh().Quo(exact(x), exactExp(y))
		y.Add(y, step.Sub(step, exact(1)))
	}
	return y
}

// rootPi comes from Euler's π = 2(1 + 1/3 + 1·2/(3·5) + …).
var rootPi = fresh().Sqrt(series(exact(2), exact(1), func(n float64) (float64, float64) { return n, 2*n + 1 }))

// gauss is e**(-x²)/√π.
func gauss(x float64) *big.Float {
	y := exactExp(fresh().Mul(exact(x), exact(-x)))
	return y.Quo(y, rootPi)
}

func exactErf(x float64) *big.Float {
	y := series(exact(2*x), fresh().Mul(exact(x), exact(x)), func(n float64) (float64, float64) { return 2, 2*n + 1 })
	return y.Mul(y, gauss(x))
}

// exactErfc takes Laplace's continued fraction where 1 - erf would cancel too many bits.
func exactErfc(x float64) *big.Float {
	if x < 7 {
		return fresh().Sub(exact(1), exactErf(x))
	}
	fraction := exact(x)
	for n := 50.0; n > 0; n-- {
		fraction.Quo(big.NewFloat(n/2), fraction).Add(fraction, big.NewFloat(x))
	}
	return fraction.Quo(gauss(x), fraction)
}

// errorInUlps is the distance of got from want, in units of a float64's spacing at want.
func errorInUlps(got float64, want *big.Float) float64 {
	spacing := max(want.MantExp(nil)-53, -1074)
	difference := fresh().Sub(exact(got), want)
	ulps, _ := difference.SetMantExp(difference, -spacing).Float64()
	return math.Abs(ulps)
}
