// Level meters over overlapping windows of one recording: subslices that share memory,
// pointers into the middle of slices and structs, and an overlapping copy within an iteration.
package windows

import (
	"math"
	"testing"

	"programs/same"
)

type Meter struct {
	Label   string
	History [6]float32 // newest first
	Clipped int
}

type Window struct {
	Samples []float32 // overlaps its neighbours; only read
	History []float32 // a view of one Meter's History
	Clipped *int      // a field of the same Meter
	Peak    *float32  // set to the loudest sample
	Decay   []float32 // set to the samples from the peak on
}

func abs(x float32) float32 { return max(x, -x) }

//gokernel:parallel
func Measure(windows []Window, limit float32) {
	for i := range windows {
		w := &windows[i]
		var energy float32
		for j, s := range w.Samples {
			energy += s * s
			if abs(s) > limit {
				*w.Clipped++
			}
			if w.Peak == nil || abs(s) > abs(*w.Peak) {
				w.Peak, w.Decay = &w.Samples[j], w.Samples[j:]
			}
		}
		copy(w.History[1:], w.History)
		w.History[0] = energy / float32(len(w.Samples))
	}
}

const size, hop = 256, 64

func record(n int) ([]float32, []Meter, []Window) {
	signal := make([]float32, (n-1)*hop+size)
	for i := range signal {
		x := float64(i)
		signal[i] = float32(math.Sin(x/9) * (0.7 + 0.5*math.Sin(x/701)))
	}
	meters, windows := make([]Meter, n), make([]Window, n)
	for i := range windows {
		m := &meters[i]
		*m = Meter{Label: "left", History: [6]float32{1, 2, 3, 4, 5, 6}, Clipped: i % 3}
		windows[i] = Window{Samples: signal[i*hop:][:size], History: m.History[:], Clipped: &m.Clipped}
	}
	return signal, meters, windows
}

func Check(t *testing.T) {
	signal, gotMeters, got := record(500)
	_, wantMeters, want := record(500)
	for _, limit := range []float32{1, 0.8} {
		Measure(want, limit)
		same.OK(t, MeasureKernel(t.Context(), got, limit))
		same.Bits(t, gotMeters, wantMeters)
		same.Bits(t, got, want)
	}
	for i, w := range got {
		at := i*hop + size - len(w.Decay)
		if w.Peak != &signal[at] || &w.Decay[0] != w.Peak {
			t.Fatalf("window %d: the peak does not point at sample %d of the recording", i, at)
		}
		if w.Clipped != &gotMeters[i].Clipped || &w.History[0] != &gotMeters[i].History[0] {
			t.Fatalf("window %d no longer refers to its meter", i)
		}
	}
}
