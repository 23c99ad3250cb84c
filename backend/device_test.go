package backend

import (
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/backend/opencl"
	"github.com/gokernel/gokernel/backend/ptx"
	"github.com/gokernel/gokernel/internal/golden"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/ir/interp"
	"github.com/gokernel/gokernel/runtime/driver"
)

// A launcher runs a kernel whose one parameter points to a copy of words, and returns what became of them.
type launcher func(kernel *ir.Func, grid driver.Grid, words []int64) []int64

// onDevices assembles kernels with ptxas, and builds them for a test on each device.
func onDevices(t *testing.T, kernels []*ir.Func, test func(*testing.T, launcher)) {
	for _, f := range kernels {
		golden.Verify(t, f)
	}
	source := driver.Source{OpenCL: must(opencl.Print(kernels))(t), PTX: must(ptx.Print(kernels))(t)}
	t.Run("ptxas", func(t *testing.T) { assemble(t, source.PTX) })
	t.Run("opencl", func(t *testing.T) { test(t, build(t, testenv.OpenCL(t), source)) })
	t.Run("cuda", func(t *testing.T) { test(t, build(t, testenv.CUDA(t), source)) })
}

func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		succeed(t, err)
		return result
	}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assemble(t *testing.T, text string) {
	path := filepath.Join(t.TempDir(), "kernels.ptx")
	succeed(t, os.WriteFile(path, []byte(text), 0o666))
	out, err := exec.Command(testenv.Ptxas(t), "-arch=sm_90", "-O1", "-o", path+".cubin", path).CombinedOutput()
	if err != nil || len(out) > 0 {
		t.Errorf("ptxas: %v\n%s", err, out)
	}
}

func build(t *testing.T, device driver.Device, source driver.Source) launcher {
	program := must(device.Build(source))(t)
	return func(kernel *ir.Func, grid driver.Grid, words []int64) []int64 {
		bytes := must(binary.Append(nil, binary.LittleEndian, words))(t)
		addr := must(device.Alloc(uint64(len(bytes))))(t)
		defer device.Free(addr)
		succeed(t, device.Write(addr, bytes))
		succeed(t, program.Launch(kernel.Name, grid, []uint64{uint64(addr)}))
		succeed(t, device.Read(bytes, addr))
		words = slices.Clone(words)
		must(binary.Decode(bytes, binary.LittleEndian, words))(t)
		return words
	}
}

const lanes = 32

// A trial is a kernel whose threads each work on a row of words of their own.
type trial struct {
	kernel *ir.Func
	width  int     // words in a row; even, so that rows are aligned for vectors
	rows   []int64 // for a multiple of lanes threads

	dynamicBytes uint32

	// describe says what a word of a row holds, given the row as it was before.
	describe func(column int, row []int64) string
}

// newTrial starts a kernel, and gives the address of the thread's row.
func newTrial(name string, width int) (tr *trial, b *ir.Builder, row *ir.Value) {
	f := &ir.Func{Name: name, Lanes: lanes}
	rows := f.NewParam(ir.Ptr, "rows")
	b = ir.NewBuilder(f)
	thread := b.Op(ir.Add, b.Op(ir.Mul, b.Emit(ir.GroupID, ir.I32), b.Emit(ir.LaneCount, ir.I32)), b.Emit(ir.LaneID, ir.I32))
	bytes := b.Op(ir.Mul, b.Resize(thread, ir.I64, false), b.Long(8*int64(width)))
	return &trial{kernel: f, width: width}, b, b.Emit(ir.Offset, ir.Ptr, rows, bytes)
}

func (tr *trial) threads() int { return len(tr.rows) / tr.width }

func (tr *trial) interpret(t *testing.T) []int64 {
	m := interp.New()
	addr := m.Alloc(8 * int64(len(tr.rows)))
	bytes := m.Bytes(addr, 8*int64(len(tr.rows)))
	must(binary.Encode(bytes, binary.LittleEndian, tr.rows))(t)
	m.Thread.LaneCount[0], m.DynamicBytes = lanes, int64(tr.dynamicBytes)
	for thread := range int64(tr.threads()) {
		m.Thread.GroupID[0], m.Thread.LaneID[0] = thread/lanes, thread%lanes
		must(m.Call(tr.kernel, addr))(t)
	}
	words := make([]int64, len(tr.rows))
	must(binary.Decode(bytes, binary.LittleEndian, words))(t)
	return words
}

// compare holds each device to the interpreter's results, reporting each column once.
func compare(t *testing.T, trials []*trial) {
	var kernels []*ir.Func
	for _, tr := range trials {
		kernels = append(kernels, tr.kernel)
	}
	onDevices(t, kernels, func(t *testing.T, launch launcher) {
		for _, tr := range trials {
			grid := driver.Grid{Groups: [3]uint32{uint32(tr.threads() / lanes), 1, 1}, Lanes: [3]uint32{lanes, 1, 1}, DynamicBytes: tr.dynamicBytes}
			got, reported := launch(tr.kernel, grid, tr.rows), map[int]bool{}
			for i, want := range tr.interpret(t) {
				if column := i % tr.width; got[i] != want && !reported[column] {
					reported[column] = true
					t.Errorf("%s, thread %d: got %#x, want %#x for %s", tr.kernel.Name, i/tr.width,
						uint64(got[i]), uint64(want), tr.describe(column, tr.rows[i-column:]))
				}
			}
		}
	})
}

// asWord widens v without losing a bit, so that stray upper bits show.
func asWord(b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case v.Type == ir.Bool:
		return b.Op(ir.Select, v, b.Long(1), b.Long(0))
	case !v.Type.IsInt():
		v = b.Emit(ir.Bitcast, ir.IntOfSize(v.Type.Size()), v)
	}
	return b.Resize(v, ir.I64, false)
}
