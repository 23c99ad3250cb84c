package bins

import "unsafe"

// A Share is one worker's part of a histogram. It starts with a small cache of bins, behind
// which terms queue for the bins' locks. Once it has taken enough terms to pay for it,
// it makes a copy of the array that they go to, if there is one and it is not too large.
type Share[T any] struct {
	_ [cacheLine]byte
	window[T]
	*Histogram[T]

	added   uintptr // terms that missed the window
	cache   *[cached]pending[T]
	queues  [stripes][]pending[T]
	fetched byte // keeps the compiler from dropping prefetch
	_       [cacheLine]byte
}

// A window has a slot for each place in an array where a bin could lie.
type window[T any] struct {
	first unsafe.Pointer // the bin of the first slot
	slots unsafe.Pointer
	size  uintptr // in bytes
}

// A pending term has yet to be joined to its bin.
type pending[T any] struct {
	bin  *T
	term T
}

const (
	cacheBits = 10
	cached    = 1 << cacheBits
	queued    = 256 // enough to pay for the lock, and to overlap the bins' cache misses

	slotsPerTerm = 8 // that can be filled and merged in the time that Add takes
	termsPerLook = 64
)

// Copy finds the worker's own copy of a bin, if it has one. It must stay small enough to be inlined.
func (w *window[T]) Copy(bin *T) (own *T, ok bool) {
	offset := uintptr(unsafe.Pointer(bin)) - uintptr(w.first)
	if offset < w.size && offset%unsafe.Sizeof(*bin) == 0 {
		return (*T)(unsafe.Add(w.slots, offset)), true
	}
	return
}

// Add takes a term for a bin that has no copy.
func (s *Share[T]) Add(bin *T, term T) {
	if s.slots == nil && s.added%termsPerLook == 0 {
		s.open(bin)
	}
	s.added++
	if own, ok := s.Copy(bin); ok {
		s.join(own, term)
	} else if s.run.Workers == 1 {
		s.join(bin, term)
	} else {
		s.hold(pending[T]{bin, term})
	}
}

// open makes a window on the array around bin, if that is worth while. A lone worker's shows the bins themselves.
func (s *Share[T]) open(bin *T) {
	size, array := unsafe.Sizeof(*bin), s.run.arrayAround(unsafe.Pointer(bin))
	if array.Size < size {
		return
	}
	skipped := (uintptr(unsafe.Pointer(bin)) - uintptr(array.Start)) % size
	first, slots := unsafe.Add(array.Start, skipped), (array.Size-skipped)/size
	switch {
	case s.run.Workers == 1:
		s.window = window[T]{first, first, slots * size}
	case slots <= cached+s.added*slotsPerTerm && s.run.allowCopy(array):
		s.window = window[T]{first, unsafe.Pointer(&padded(s.identity, slots)[0]), slots * size}
	}
}

// padded is n values on cache lines of their own.
func padded[T any](value T, n uintptr) []T {
	margin := cacheLine / unsafe.Sizeof(value)
	all := make([]T, n+2*margin)[margin:][:n]
	var zero T
	if !sameBits(&value, &zero) {
		for i := range all {
			all[i] = value
		}
	}
	return all
}

// hold joins p to what the cache has for the same bin, or else has it take another's place.
func (s *Share[T]) hold(p pending[T]) {
	if s.cache == nil {
		s.cache = new([cached]pending[T])
	}
	const multiplier = 0x9E3779B97F4A7C15
	held := &s.cache[uint64(uintptr(unsafe.Pointer(p.bin)))*multiplier>>(64-cacheBits)]
	if held.bin == p.bin {
		s.join(&held.term, p.term)
		return
	}
	if p, *held = *held, p; p.bin == nil {
		return
	}
	stripe := stripeOf(unsafe.Pointer(p.bin))
	if s.queues[stripe] = append(s.queues[stripe], p); len(s.queues[stripe]) == queued {
		s.run.locks[stripe].Lock()
		s.fetched = prefetch(s.queues[stripe])
		s.deliver(s.queues[stripe])
		s.run.locks[stripe].Unlock()
		s.queues[stripe] = s.queues[stripe][:0]
	}
}

// prefetch loads the bins in a loop so short that their cache misses overlap.
func prefetch[T any](terms []pending[T]) (sum byte) {
	for i := range terms {
		sum += *(*byte)(unsafe.Pointer(terms[i].bin))
	}
	return sum
}

func (s *Share[T]) deliver(terms []pending[T]) {
	for _, p := range terms {
		if p.bin != nil {
			s.join(p.bin, p.term)
		}
	}
}

// flush delivers what is pending, when no worker is running.
func (s *Share[T]) flush() {
	if s.cache != nil {
		s.deliver(s.cache[:])
	}
	for _, queue := range s.queues {
		s.deliver(queue)
	}
}
