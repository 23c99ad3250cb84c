// Locks, maps, channels and funcs lie beside what kernels use, in a receiver and in elements that are copied.
package untouched

import (
	"sync"
	"testing"

	"programs/same"
)

type Record struct {
	Notes   map[string]int
	Weights [40]float32
	Err     error
	Score   float32
}

type Store struct {
	mu      sync.Mutex
	index   map[string]int
	done    chan int
	hook    func()
	gain    float32
	records []Record
}

//gokernel:parallel
func (s *Store) Score() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.records {
		r := s.records[i]
		r.Weights[i%40]++
		if r.Notes != nil && s.index != nil {
			s.records[i].Score = s.gain * r.Weights[i*i%40]
		}
	}
	s.index["calls"]++
}

//gokernel:parallel
func (s *Store) Forget() {
	for i := range s.records {
		if r := &s.records[i]; r.Score > 20 {
			r.Notes = nil
		}
	}
}

func newStore() *Store {
	s := &Store{index: map[string]int{}, hook: func() {}, gain: 1.5, records: make([]Record, 20)}
	for i := range s.records {
		r := &s.records[i]
		for k := range r.Weights {
			r.Weights[k] = float32(i + k)
		}
		if i%3 != 0 {
			r.Notes = map[string]int{"row": i}
		}
	}
	return s
}

func Check(t *testing.T) {
	got, want := newStore(), newStore()
	same.OK(t, got.ScoreKernel(t.Context()))
	want.Score()
	same.Bits(t, got, want)
	same.OK(t, got.ForgetKernel(t.Context()))
	want.Forget()
	same.Bits(t, got, want)
}
