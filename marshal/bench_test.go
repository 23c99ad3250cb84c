package marshal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

// roundTrip returns a function that sends all that p reaches, lets change work on the copy, and receives it.
func roundTrip[T any](b *testing.B, p *T, change func(*T)) func() {
	types := &Types{Use: readWrite}
	roots := []Root{rootOf(types, p, readWrite)}
	memory := new(flat)
	return func() {
		tr := trip{walk(b, Schema{Shapes: types.Shapes}, roots), memory, b}
		defer tr.Release()
		memory.grow(tr.Layout())
		if err := tr.Send(memory, memory.base); err != nil {
			b.Fatal(err)
		}
		b.StopTimer()
		change(copyOf[T](tr, 0))
		b.StartTimer()
		tr.receive()
	}
}

// againstGob times a round trip in which every number changes. It reports how
// many times longer gob takes to encode the value and decode it, once.
func againstGob[T any](b *testing.B, p *T, change func(*T)) {
	run := roundTrip(b, p, change)
	run()
	for b.Loop() {
		run()
	}
	const rounds = 3
	var buffer bytes.Buffer
	start := time.Now()
	for range rounds {
		if err := errors.Join(gob.NewEncoder(&buffer).Encode(p), gob.NewDecoder(&buffer).Decode(new(T))); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(time.Since(start).Seconds()/rounds/(b.Elapsed().Seconds()/float64(b.N)), "gob/marshal")
}

type tree struct {
	Left, Right *tree
	Weight      float64
}

func newTree(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{newTree(depth - 1), newTree(depth - 1), rand.Float64()}
}

// shuffledTree links its nodes in an order that has nothing to do with their addresses.
func shuffledTree(depth int) *tree {
	nodes := shuffled[tree](1<<depth - 1)
	for i, t := range nodes {
		if t.Weight = rand.Float64(); 2*i+2 < len(nodes) {
			t.Left, t.Right = nodes[2*i+1], nodes[2*i+2]
		}
	}
	return nodes[0]
}

func shuffled[T any](n int) []*T {
	objects := make([]*T, n)
	for i := range objects {
		objects[i] = new(T)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	return objects
}

func (t *tree) grow() {
	if t != nil {
		t.Weight += 0.1
		t.Left.grow()
		t.Right.grow()
	}
}

func newFloats(n int) []float64 {
	s := make([]float64, n)
	for i := range s {
		s[i] = rand.Float64()
	}
	return s
}

func growFloats(s *[]float64) {
	for i := range *s {
		(*s)[i] += 0.1
	}
}

func BenchmarkAgainstGob(b *testing.B) {
	b.Run("tree", func(b *testing.B) { againstGob(b, newTree(20), (*tree).grow) })
	b.Run("shuffled", func(b *testing.B) { againstGob(b, shuffledTree(20), (*tree).grow) })
	b.Run("floats", func(b *testing.B) { againstGob(b, new(newFloats(1<<22)), growFloats) })
	b.Run("rows", func(b *testing.B) {
		rows := make([][]float64, 1<<18)
		for i := range rows {
			rows[i] = newFloats(16)
		}
		againstGob(b, &rows, func(rows *[][]float64) {
			for i := range *rows {
				growFloats(&(*rows)[i])
			}
		})
	})
}

// perLink times lists of up to ten million, and reports the memory that a first trip takes.
func perLink(b *testing.B, prepare func(b *testing.B, n int) (run func())) {
	for n := 100_000; n <= 10_000_000; n *= 10 {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			run := prepare(b, n)
			runtime.GC()
			runtime.GC() // empties the pool of Images
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			run()
			runtime.ReadMemStats(&after)
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/link")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(n), "B/link")
		})
	}
}

func BenchmarkList(b *testing.B) {
	b.Run("allocated", func(b *testing.B) {
		perLink(b, func(b *testing.B, n int) func() {
			var head *listNode
			types := &Types{Use: readWrite}
			roots := []Root{rootOf(types, &head, readWrite)}
			k := newKernel(16 * n)
			list := k.list(n)
			return func() {
				head = nil
				tr := k.send(b, Schema{Shapes: types.Shapes}, roots...)
				defer tr.Release()
				tr.store(tr.Addr(0), list)
				k.receive(tr)
			}
		})
	})
	b.Run("ordered", func(b *testing.B) {
		perLink(b, func(b *testing.B, n int) func() {
			var head *listNode
			for i := range n {
				head = &listNode{head, i}
			}
			return roundTrip(b, head, func(l *listNode) { l.value++ })
		})
	})
	b.Run("shuffled", func(b *testing.B) {
		perLink(b, func(b *testing.B, n int) func() {
			return roundTrip(b, shuffledList(n), func(l *listNode) { l.value++ })
		})
	})
}
