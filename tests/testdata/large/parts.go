// Loops run in parts under a memory limit, and on several devices, with the results of one run on the CPU.
//
// large
package parts

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/runtime/opencl"

	"programs/same"
)

//gokernel:parallel
func Relax(a, b []float32, width, height, steps int) {
	for range steps {
		//gokernel:parallel dims=2
		for y := 1; y < height-1; y++ {
			for x := 1; x < width-1; x++ {
				at := y*width + x
				b[at] = (a[at-width] + a[at-1] + a[at+1] + a[at+width]) / 4
			}
		}
		b[len(b)/2]++
		a, b = b, a
	}
}

//gokernel:reduce
func Count(x []int, counts map[int]int) {
	for _, v := range x {
		counts[v]++
	}
}

//gokernel:reduce
func Greatest(words, soFar []string) (top string) {
	for i, w := range words {
		top = max(top, w)
		soFar[i] = top
	}
	return top
}

// An Affine map does not commute with others.
type Affine struct{ A, B uint32 }

func (f Affine) Then(g Affine) Affine { return Affine{f.A * g.A, f.B*g.A + g.B} }

type Bin struct {
	Count int
	Top   float32
}

type Survey struct {
	Sum, Least float32
	At         int
	Map        Affine
	Bins       []Bin
	Rare       []int32
}

// Measure has rows whose length is no power of two.
//
//gokernel:reduce dims=2
func Measure(x []float32, width, height int, bins []Bin, rare []int32) Survey {
	sum, least, where, chain := float32(1), float32(0), -1, Affine{3, 1}
	for y := range height {
		for k := range width {
			at := y*width + k
			v := x[at]
			sum += v
			if v < least {
				least, where = v, at
			}
			bits := math.Float32bits(v)
			chain = chain.Then(Affine{bits | 1, uint32(at)})
			bins[bits%61].Count++
			bins[bits%61].Top = max(bins[bits%61].Top, v)
			if bits%5 == 0 {
				rare = append(rare, int32(at), int32(bits))
			}
		}
	}
	return Survey{sum, least, where, chain, bins, rare}
}

//gokernel:reduce
func Integrate(speeds, places []float32, pushes []float32) (place float32) {
	speed := float32(0)
	for i, push := range pushes {
		speed += push
		place += speed
		speeds[i], places[i] = speed, place
	}
	return place
}

//gokernel:parallel
func Copy(out, rows [][]int32, loud bool) {
	for i, row := range rows {
		out[i] = append(make([]int32, 0, 3), row[0], row[len(row)-1])
		if loud && i%997 == 0 {
			fmt.Println(i)
		}
	}
}

//gokernel:parallel
func Multiply(c, a, b []float32, rows, n int) {
	for i := range rows {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

//gokernel:parallel
func Tickets(next *int64, tickets []int64) {
	for i := range tickets {
		tickets[i] = atomic.AddInt64(next, 1)
	}
}

func shouldHaveTwoDevices() bool {
	devices, _ := opencl.Driver.Devices()
	return len(devices) > 1 || len(devices) == 1 && strings.HasPrefix(devices[0].Name, "pthread") // PoCL was asked for two
}

// Check starts again in a process of its own, since drivers and the limit are read once.
func Check(t *testing.T) {
	const limit = "1MiB"
	device := os.Getenv("GOKERNEL_DEVICE")
	if device == "cpu" {
		if err := TicketsKernel(t.Context(), nil, nil); err != nil { // the harness expects a profile
			t.Fatal(err)
		}
		t.Skip("the CPU has no limit")
	}
	if os.Getenv("GOKERNEL_MEMORY") != limit {
		cmd := exec.Command(os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
		cmd.Env = append(os.Environ(), "GOKERNEL_MEMORY="+limit, "POCL_DEVICES=pthread pthread")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	choices := []string{device, device + ",cpu"}
	if two := "opencl:0,opencl:1"; device == "opencl" && shouldHaveTwoDevices() {
		choices = append(choices, two, "cpu,"+two)
	}
	for _, name := range choices {
		t.Run(name, func(t *testing.T) {
			r := &run{T: t, cpu: gokernel.WithDevice(t.Context(), "cpu"), devices: strings.Split(name, ",")}
			r.ctx = gokernel.WithProfile(gokernel.WithDevice(t.Context(), name), func(p gokernel.Profile) { r.last = p })
			for _, check := range []func(){r.stencil, r.accumulations, r.scan, r.rows, r.product, r.atomics, r.tally, r.words} {
				check()
			}
		})
	}
}

type run struct {
	*testing.T
	ctx, cpu context.Context
	devices  []string
	last     gokernel.Profile
}

// ran fails unless the last call has placed iterations on so many devices, for a reason that has the text.
func (r *run) ran(devices int, text string) {
	r.Helper()
	if len(r.devices) == 1 {
		text = "in parts"
	}
	var got []string
	for _, p := range r.last.Loops {
		if p.Iterations > 0 && strings.Contains(p.Reason, text) {
			got = append(got, p.Device)
		}
	}
	if len(got) != devices {
		r.Errorf("%s: want %d devices for %q, got %+v", r.last.Func, devices, text, r.last.Loops)
	}
}

func noise(n int) []float32 {
	x, random := make([]float32, n), rand.New(rand.NewPCG(1, uint64(n)))
	for i := range x {
		x[i] = float32(max(random.NormFloat64(), -3)) // the least is tied
	}
	return x
}

func equal[T comparable](r *run, got, want []T) {
	r.Helper()
	if len(got) != len(want) {
		r.Fatalf("%s: got %d results, want %d", r.last.Func, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			r.Fatalf("%s: result %d is %v, want %v; the loop ran as %+v", r.last.Func, i, got[i], want[i], r.last.Loops)
		}
	}
}

const width, height = 613, 509

func (r *run) stencil() {
	a, b, wantA, wantB := noise(width*height), noise(width*height), noise(width*height), noise(width*height)
	kept := gokernel.Keep(a)
	same.OK(r.T, RelaxKernel(r.ctx, a, b, width, height, 3))
	same.OK(r.T, kept.Close())
	Relax(wantA, wantB, width, height, 3)
	equal(r, a, wantA)
	equal(r, b, wantB)
	r.ran(len(r.devices), "shares")
}

func (r *run) accumulations() {
	x := noise(width * height)
	for _, spare := range []int{0, 50_001} {
		bins, rare, wantBins, wantRare := make([]Bin, 61), make([]int32, 1, 1+spare), make([]Bin, 61), make([]int32, 1, 1+spare)
		bins[7], wantBins[7] = Bin{5, 100}, Bin{5, 100}
		want, err := MeasureKernel(r.cpu, x, width, height, wantBins, wantRare)
		same.OK(r.T, err)
		got, err := MeasureKernel(r.ctx, x, width, height, bins, rare)
		same.OK(r.T, err)
		equal(r, got.Rare, want.Rare)
		equal(r, rare[:cap(rare)], wantRare[:cap(wantRare)])
		got.Rare, want.Rare = nil, nil
		same.Bits(r.T, got, want)
		r.ran(len(r.devices), "shares")
	}
	_, err := MeasureKernel(r.ctx, x[:len(x)-5000], width, height, make([]Bin, 61), nil)
	same.Panic(r.T, err, func() { Measure(x[:len(x)-5000], width, height, make([]Bin, 61), nil) })
}

func (r *run) scan() {
	const n = 200_003
	pushes := noise(n)
	for _, room := range []int{n, n - 40_000} {
		speeds, places, wantSpeeds, wantPlaces := make([]float32, n), make([]float32, room), make([]float32, n), make([]float32, room)
		want, wantErr := IntegrateKernel(r.cpu, wantSpeeds, wantPlaces, pushes)
		got, err := IntegrateKernel(r.ctx, speeds, places, pushes)
		same.Bits(r.T, []any{got, fmt.Sprint(err)}, []any{want, fmt.Sprint(wantErr)})
		equal(r, speeds[:room], wantSpeeds[:room])
		equal(r, places, wantPlaces)
	}
	r.ran(1, "scan")
}

func (r *run) rows() {
	const n = 12_000
	rows := make([][]int32, n)
	for i := range rows {
		rows[i] = slices.Repeat([]int32{int32(i)}, 1+i%64)
	}
	got, want := make([][]int32, n), make([][]int32, n)
	wantText := printed(r.T, func() { Copy(want, rows, true) })
	text := printed(r.T, func() { same.OK(r.T, CopyKernel(r.ctx, got, rows, true)) })
	same.Bits(r.T, []any{got, text}, []any{want, wantText})
	if slices.Contains(r.devices, "cpu") {
		r.ran(len(r.devices)-1, "prints")
	} else {
		r.ran(len(r.devices), "shares")
	}
}

func printed(t *testing.T, f func()) string {
	file, err := os.CreateTemp(t.TempDir(), "")
	same.OK(t, err)
	defer func(before *os.File) { os.Stdout = before }(os.Stdout)
	os.Stdout = file
	f()
	same.OK(t, file.Close())
	text, err := os.ReadFile(file.Name())
	same.OK(t, err)
	return string(text)
}

func (r *run) product() {
	const rows, n = 1500, 130
	a, b, got, want := noise(rows*n), noise(n*n), make([]float32, rows*n), make([]float32, rows*n)
	same.OK(r.T, MultiplyKernel(r.cpu, want, a, b, rows, n))
	same.OK(r.T, MultiplyKernel(r.ctx, got, a, b, rows, n))
	equal(r, got, want)
}

func (r *run) atomics() {
	const n = 150_000
	next, tickets := int64(0), make([]int64, n)
	same.OK(r.T, TicketsKernel(r.ctx, &next, tickets))
	if slices.Sort(tickets); next != n || tickets[0] != 1 || tickets[n-1] != n || len(slices.Compact(tickets)) != n {
		r.Errorf("%d tickets are not all different", next)
	}
	r.ran(1, "atomic")
}

func (r *run) tally() {
	x := make([]int, 400_000)
	for i := range x {
		x[i] = i * 7919 % 1009 * 3
	}
	got, want := map[int]int{3: 5}, map[int]int{3: 5}
	same.OK(r.T, CountKernel(r.ctx, x, got))
	Count(x, want)
	same.Bits(r.T, got, want)
	r.ran(1, "map")
}

// words scans strings, which cannot be done in parts. A list has the CPU take over what is too large.
func (r *run) words() {
	for _, n := range []int{5_000, 50_000} {
		words, got, want := make([]string, n), make([]string, n), make([]string, n)
		for i := range words {
			words[i] = fmt.Sprint(1_000_000 + 3*i + i*7919%1000*300)
		}
		_, err := GreatestKernel(r.ctx, words, got)
		if n > 5_000 && !slices.Contains(r.devices, "cpu") {
			if err == nil || !strings.Contains(err.Error(), "memory") {
				r.Errorf("%d words do not fit, but the error is %v", n, err)
			}
			continue
		}
		same.OK(r.T, err)
		Greatest(words, want)
		equal(r, got, want)
	}
}
