// The profile shows what crosses the bus: each array once, however many steps there
// are and whatever the host does to small values between them, and some arrays not at all.
package traffic

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Model struct {
	Weights, History []float64
	Rows             [][]float64
	Status           string
}

func (m *Model) record(v float64) { m.History = append(m.History, v) }

func axpy(a float64, x, y []float64) {
	for j := range x {
		y[j] += a * x[j]
	}
}

// Steer does, at every step, what solvers do on the host, all with values of the type of its large arrays.
//
//gokernel:parallel
func Steer(ctx context.Context, m *Model, samples, u, next []float64, steps int) error {
	start, grad := time.Now(), make([]float64, len(m.Weights))
	for step := 0; step < steps && !math.IsNaN(grad[0]); step++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		default:
		}
		clear(grad)
		//gokernel:parallel
		for i := range u {
			next[i] = u[i]/2 + samples[i]*m.Weights[i%len(grad)] + m.Rows[i%2][0]
			if i < len(grad) {
				grad[i] += next[i]
			}
		}
		u, next = next, u
		for j := range m.Weights {
			if m.Weights[j] -= grad[j] / 1024; math.IsInf(m.Weights[j], 0) {
				return fmt.Errorf("diverged: %v", m)
			}
		}
		axpy(-0.001, grad, m.Weights)
		for _, row := range m.Rows {
			row[0] = slices.Max(grad) / 64
		}
		for i := range len(grad) {
			u[i] = 0
		}
		m.record(u[len(u)/2])
		m.Status = fmt.Sprintf("step %d: %.3g after %v", step, grad[:2], time.Since(start).Truncate(time.Hour))
	}
	return nil
}

// Solve needs nothing of its work arrays on the host, whatever code it calls.
//
//gokernel:reduce
func Solve(steps, n int, report func(float64)) (norm float64) {
	defer report(0)
	r, p := make([]float64, n), make([]float64, n)
	var table [4096]float64
	dot := func(a, b []float64) (sum float64) {
		//gokernel:reduce
		for i := range a {
			sum += a[i] * b[i]
		}
		return sum
	}
	for step := range steps {
		fresh := make([]float64, n)
		//gokernel:parallel
		for i := range r {
			fresh[i] = float64((i+step)%5) + r[i] - p[i]/2
			if i < len(table) {
				table[i]++
			}
		}
		if r = fresh; step == 0 {
			copy(p, r)
		}
		r, p = p, r
		norm = dot(r, p) / float64(n)
		report(norm)
	}
	return norm
}

// Evolve makes an array at each step, and returns the last. Its input is overwritten on the way.
//
//gokernel:parallel
func Evolve(x []float64, steps int) []float64 {
	cur := x
	for step := range steps {
		next := make([]float64, len(x))
		//gokernel:parallel
		for i := range x {
			next[i] = cur[i] + 1
			x[i]++
		}
		if cur = next; step%2 == 0 {
			clear(x)
		}
	}
	for i := range x {
		x[i] = 7
	}
	return cur
}

// Sparse reads, on the host, parts of a large array of its own that no kernel has written.
//
//gokernel:parallel
func Sparse(n int) (sum int) {
	marks := make([]int32, n)
	//gokernel:parallel
	for i := range 100 {
		marks[i*1000] += int32(i)
	}
	for i := range marks {
		sum += int(marks[i])
		marks[i] = -1
	}
	return sum
}

type moved struct {
	Device string
	In     int `json:"bytes_in"`
	Out    int `json:"bytes_out"`
}

// wantMoved fails unless the last call has moved these numbers of bytes, and less than slack more.
func wantMoved(t *testing.T, in, out, slack int) {
	t.Helper()
	lines, err := os.ReadFile(os.Getenv("GOKERNEL_PROFILE"))
	same.OK(t, err)
	var got moved
	same.OK(t, json.Unmarshal(lines[bytes.LastIndexByte(lines[:len(lines)-1], '\n')+1:], &got))
	if got.Device != "cpu" && (got.In < in || got.In > in+slack || got.Out < out || got.Out > out+slack) {
		t.Errorf("moved %d bytes in and %d out, want %d and %d, and up to %d more", got.In, got.Out, in, out, slack)
	}
}

func ramp(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i%17) / 16
	}
	return x
}

func Check(t *testing.T) {
	if os.Getenv("GOKERNEL_PROFILE") == "" {
		t.Setenv("GOKERNEL_PROFILE", filepath.Join(t.TempDir(), "profile"))
	}
	n, counts := 1<<15, []int{2, 100}
	if testing.Short() {
		n, counts = 1<<12, []int{2}
	}
	for range 3 {
		sum, err := SparseKernel(t.Context(), 1<<21)
		same.OK(t, err)
		same.Bits(t, sum, Sparse(1<<21))
		runtime.GC()
	}
	_, err := SparseKernel(t.Context(), -1)
	same.Panic(t, err, func() { Sparse(-1) })

	const scalarsPerStep = 512
	ctx, array := t.Context(), 8*n
	state := func() (*Model, [3][]float64) {
		return &Model{Weights: ramp(8), Rows: [][]float64{{0}, {1}}}, [3][]float64{ramp(n), ramp(n), ramp(n)}
	}
	for _, steps := range counts {
		slack := scalarsPerStep * steps
		got, x := state()
		want, y := state()
		same.OK(t, SteerKernel(ctx, ctx, got, x[0], x[1], x[2], steps))
		wantMoved(t, 3*array, 2*array, slack)
		same.OK(t, Steer(ctx, want, y[0], y[1], y[2], steps))
		same.Bits(t, []any{got, x}, []any{want, y})

		kept := gokernel.Keep(x)
		for range 2 {
			same.OK(t, SteerKernel(ctx, ctx, got, x[0], x[1], x[2], steps))
			same.OK(t, Steer(ctx, want, y[0], y[1], y[2], steps))
		}
		wantMoved(t, 0, 0, slack)
		same.OK(t, kept.Close())
		same.Bits(t, []any{got, x}, []any{want, y})

		var norms [2][]float64
		_, err := SolveKernel(ctx, steps, n, func(v float64) { norms[0] = append(norms[0], v) })
		same.OK(t, err)
		wantMoved(t, 0, 0, slack)
		Solve(steps, n, func(v float64) { norms[1] = append(norms[1], v) })
		same.Near(t, norms[0], norms[1], 1e-9)

		last, err := EvolveKernel(ctx, x[0], steps)
		same.OK(t, err)
		wantMoved(t, array, array, slack)
		same.Bits(t, []any{last, x[0]}, []any{Evolve(y[0], steps), y[0]})
	}
}
