// Overlap between slices that the iterations load for themselves, and between slices of different types.
// A loop must end as the plain one does, and stay on its device where the slices are apart or in step.
//
// in order
package views

import (
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel"

	"programs/same"
)

type Source struct{ cells []uint32 }

type Grid struct{ *Source }

// at is recursive, and so not inlined.
func (g *Grid) at(i, depth int) uint32 {
	if depth == 0 {
		return g.cells[i]
	}
	return g.at(i, depth-1) + g.at(i, 0)
}

//gokernel:parallel
func (g *Grid) Callee(dst []uint32) {
	for i := range dst {
		dst[i] = g.at(i, i%2*2) + 1
	}
}

//gokernel:parallel
func Buffers(dst, src []uint32, cur int) {
	buffers := [2][]uint32{dst, src}
	for i := range dst {
		buffers[cur][i] = buffers[1-cur][i]*3 + 1
	}
}

type Vector []uint32

func (v Vector) At(i int) uint32 { return v[i] }

func (s *Source) At(i int) uint32 { return s.cells[i] }

//gokernel:parallel
func Dynamic(dst []uint32, src interface{ At(int) uint32 }) {
	for i := range dst {
		dst[i] = src.At(i)*3 + 1
	}
}

//gokernel:parallel
func Pun(f []float32, u, out []uint32) {
	for i := range f {
		u[i] = 1
		f[i] = 2
		out[i] = u[i]
	}
}

const n = 6000

func fresh() []uint32 {
	v := make([]uint32, 2*n)
	for i := range v {
		v[i] = uint32(i+1) * 2654435761
	}
	return v
}

func Check(t *testing.T) {
	ctx, device := t.Context(), os.Getenv("GOKERNEL_DEVICE")
	onDevice := strings.HasPrefix(device, "opencl") || strings.HasPrefix(device, "cuda")
	for _, at := range []struct{ dst, src int }{{1, 0}, {0, 1}, {0, 0}, {n, 0}, {0, n}} {
		got, want := fresh(), fresh()
		dst, src, plainDst, plainSrc := got[at.dst:][:n], got[at.src:][:n], want[at.dst:][:n], want[at.src:][:n]
		compare := func(call func() error) {
			t.Helper()
			if launched := same.Launches(t, call) > 0; onDevice && launched == (at.dst+at.src == 1) {
				t.Errorf("at %v: launched is %v", at, launched)
			}
			same.Bits(t, got, want)
		}
		(&Grid{&Source{plainSrc}}).Callee(plainDst)
		compare(func() error { return (&Grid{&Source{src}}).CalleeKernel(ctx, dst) })
		Buffers(plainDst, plainSrc, 0)
		compare(func() error { return BuffersKernel(ctx, dst, src, 0) })
		Dynamic(plainDst, Vector(plainSrc))
		compare(func() error { return DynamicKernel(ctx, dst, Vector(src)) })
		Dynamic(plainDst, &Source{plainSrc})
		compare(func() error { return DynamicKernel(ctx, dst, &Source{src}) })
	}
	checkKept(t)

	u, got, want := make([]uint32, n), make([]uint32, n), make([]uint32, n)
	f := unsafe.Slice((*float32)(unsafe.Pointer(&u[0])), n)
	Pun(f, u, want)
	same.OK(t, PunKernel(ctx, f, u, got))
	same.Bits(t, got, want)
}

//gokernel:parallel
func Aim(sources []Source, cells []uint32) {
	for i := range sources {
		sources[i].cells = cells
	}
}

// checkKept has a kernel make the slice that overlaps.
func checkKept(t *testing.T) {
	got, want, sources := fresh(), fresh(), make([]Source, 1)
	kept := gokernel.Keep(sources, got)
	same.OK(t, AimKernel(t.Context(), sources, got))
	same.OK(t, DynamicKernel(t.Context(), got[1:], &sources[0]))
	same.OK(t, kept.Close())
	Dynamic(want[1:], &Source{want})
	same.Bits(t, got, want)
}
