package calls

import (
	"cmp"
	"context"
	"fmt"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/runtime/driver"
)

var nothing = driver.Source{
	PTX:    ".version 6.0\n.target sm_50\n.address_size 64\n.entry nothing() { ret; }\n",
	OpenCL: "kernel void nothing(global char *memory) {}\n",
}

// BenchmarkKept has for its peer the launch of an empty kernel, and the wait for it.
func BenchmarkKept(b *testing.B) {
	onEachDriver(b, func(b *testing.B, ctx context.Context, d driver.Device) {
		program, err := d.Build(nothing)
		check(b, err)
		one := [3]uint32{1, 1, 1}
		launch := func() error {
			return cmp.Or(program.Launch("nothing", driver.Grid{Groups: one, Lanes: one}, nil), d.Wait())
		}
		for _, n := range []int{1 << 12, 1 << 22} {
			x, y := ones(n), ones(n)
			kept := gokernel.Keep(x, y)
			b.Run(fmt.Sprint("saxpy/", n), func(b *testing.B) {
				against(b, func() error { return SaxpyKernel(ctx, 2, x, y) }, launch)
			})
			b.Run(fmt.Sprint("dot/", n), func(b *testing.B) {
				against(b, func() error { _, err := DotKernel(ctx, x, y); return err }, launch)
			})
			check(b, kept.Close())
		}
	})
}

// BenchmarkSlices passes ordinary slices. Its peers only make the same copies, one after another.
func BenchmarkSlices(b *testing.B) {
	const n, size = 1 << 26, 4 << 26
	x, y := ones(n), ones(n)
	onEachDriver(b, func(b *testing.B, ctx context.Context, d driver.Device) {
		addr, err := d.Alloc(size)
		check(b, err)
		defer d.Free(addr)
		send := func(v []float32) error { return d.Write(addr, bytesOf(v)) }
		fetch := func(v []float32) error { return d.Read(bytesOf(v), addr) }
		run := func(name string, copies int64, ours, peer func() error) {
			b.Run(name, func(b *testing.B) {
				b.SetBytes(copies * size)
				against(b, ours, peer)
			})
		}
		run("in", 2, func() error { _, err := DotKernel(ctx, x, y); return err }, func() error { return cmp.Or(send(x), send(y)) })
		run("out", 1, func() error { return fetch(y) }, func() error { return send(y) })
		run("saxpy", 3, func() error { return SaxpyKernel(ctx, 2, x, y) }, func() error { return cmp.Or(send(x), send(y), fetch(y)) })
		run("clamp", 2, func() error { return ClampKernel(ctx, y, 1) }, func() error { return cmp.Or(send(y), fetch(y)) })
	})
}

func bytesOf(v []float32) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&v[0])), 4*len(v)) }
