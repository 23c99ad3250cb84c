// Methods as kernels: pointer and value receivers, one method name on two types, name=, and receiver
// fields and a package table that the host changes between calls.
package methods

import (
	"slices"
	"testing"

	"programs/same"
)

type Limits struct{ Low, High float32 }

func (l *Limits) clip(v float32) float32 {
	if l == nil {
		return v
	}
	return min(max(v, l.Low), l.High)
}

type Filter struct {
	Taps  [4]float32
	Gain  float32
	Clip  *Limits
	Out   []float32
	Calls int
}

//gokernel:parallel name=ApplyFast
func (f *Filter) Apply(in []float32) int {
	f.Calls++
	n := len(in) - len(f.Taps) + 1
	for i := 0; i < n; i++ {
		var sum float32
		for k, tap := range f.Taps {
			sum += tap * in[i+k]
		}
		f.Out[i] = f.Clip.clip(f.Gain * sum)
	}
	f.Gain *= 0.9
	return n
}

var curve = func() (c [256]uint8) {
	for i := range c {
		c[i] = uint8(i * i / 255)
	}
	return c
}()

type Tone struct {
	Lift uint8
	Skip int
}

//gokernel:parallel
func (o Tone) Apply(pixels []uint8) {
	o.Skip++
	step := o.Skip
	for i := len(pixels) - 1; i >= 0; i -= step {
		pixels[i] = curve[pixels[i]+o.Lift]
	}
}

func Check(t *testing.T) {
	in, gotPixels := make([]float32, 9001), make([]uint8, 9001)
	for i := range in {
		in[i], gotPixels[i] = float32(i*37%201-100)/7, uint8(i*13)
	}
	got := &Filter{Taps: [4]float32{0.1, -0.4, 0.7, 0.3}, Gain: 1.5, Out: make([]float32, len(in))}
	want := &Filter{Taps: got.Taps, Gain: 1.5, Out: make([]float32, len(in))}
	out := got.Out
	for round, clip := range []*Limits{nil, {-3, 5}, {0, 1}, nil} {
		got.Clip, want.Clip = clip, clip
		got.Taps[round]++
		want.Taps[round]++
		part := in[:len(in)>>(4*round)]
		n, err := got.ApplyFast(t.Context(), part)
		same.OK(t, err)
		same.Bits(t, n, want.Apply(part))
		same.Bits(t, got, want)
		same.Bits(t, out, want.Out)
	}

	wantPixels := slices.Clone(gotPixels)
	for _, tone := range []Tone{{200, 0}, {7, 2}, {90, 6}, {1, 20_000}} {
		tone.Apply(wantPixels)
		same.OK(t, tone.ApplyKernel(t.Context(), gotPixels))
		same.Bits(t, gotPixels, wantPixels)
		slices.Reverse(curve[:])
	}
}
