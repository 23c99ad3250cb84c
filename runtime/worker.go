package runtime

// A worker is one goroutine's state. The padding keeps what every iteration
// writes off the cache lines of others.
type worker[P any] struct {
	_ [cacheLine]byte
	Block[P]
	single [1]P
	_      [cacheLine]byte

	several []P
	leaves  tree[P]
}

const cacheLine = 128

// useTerms makes Terms n terms of any value.
func (w *worker[P]) useTerms(n int) []P {
	if n == 1 {
		w.Terms = w.single[:]
		return w.Terms
	}
	if len(w.several) < n {
		w.several = make([]P, n)
	}
	w.Terms = w.several[:n]
	return w.Terms
}

// runEights reports whether it could run the iterations into an eighth as many Terms. After a panic they are to be run again.
func (w *worker[P]) runEights(code func(*Block[P]), lo, hi int, seeds []P) bool {
	if (hi-lo)%8 != 0 {
		return false
	}
	w.Lo, w.Hi = lo, hi
	copy(w.useTerms((hi-lo)/8), seeds)
	return !panics(func() { code(&w.Block) })
}

// run runs iterations into Terms. After a failure, the terms of those not reached still hold their seeds.
func (w *worker[P]) run(code func(*Block[P]), lo, hi int) (f *failure) {
	defer func() {
		if value := recover(); value != nil {
			frame := panickingFrame()
			f = &failure{iteration: w.At, value: value, file: frame.File, line: frame.Line}
		}
	}()
	w.Lo, w.Hi, w.At, w.exit = lo, hi, lo, nil
	if code(&w.Block); w.exit != nil {
		return &failure{iteration: w.At, left: true, value: w.exit}
	}
	return nil
}
