package marshal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"math/rand/v2"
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
		change(copyOf[T](tr, 0))
		tr.receive()
	}
}

// againstGob times a round trip in which every number changes. It reports how
// many times longer gob takes to carry the value there, change it and carry it back.
func againstGob[T any](b *testing.B, p *T, change func(*T)) {
	run := roundTrip(b, p, change)
	run()
	for b.Loop() {
		run()
	}
	const rounds = 3
	var buffer bytes.Buffer
	carry := func(from *T) *T {
		to := new(T)
		if err := errors.Join(gob.NewEncoder(&buffer).Encode(from), gob.NewDecoder(&buffer).Decode(to)); err != nil {
			b.Fatal(err)
		}
		return to
	}
	start := time.Now()
	for range rounds {
		there := carry(p)
		change(there)
		carry(there)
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

func BenchmarkList(b *testing.B) {
	for n := 10_000; n <= 10_000_000; n *= 10 {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var head *listNode
			for i := range n {
				head = &listNode{head, i}
			}
			run := roundTrip(b, head, func(l *listNode) { l.value++ })
			run()
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/link")
		})
	}
}
