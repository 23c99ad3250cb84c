package runtime

import (
	"iter"
	"reflect"
	"slices"
)

// Stubs use the functions of this file in place of Go's own operations, where a claim made beforehand would not do.

// Between is the elements of x from the least of the indexes to the greatest, as far as it has them.
func Between[E any](x []E, indexes ...int) []E {
	hi := min(max(slices.Max(indexes), -1), len(x)-1) + 1
	return x[min(max(slices.Min(indexes), 0), hi):hi]
}

// Clear is clear(x). The old contents are not fetched, and the zeros need not be sent.
func Clear[E any](c *Call, x []E) {
	c.Claim(func(h *Host) { h.Overwrites(x) })
	clear(x)
	Zeroed(c, slices.Clip(x))
}

// Copy is copy(dst, src), done on the device if that has the newest contents of src.
func Copy[E any](c *Call, dst, src []E) {
	n, done := min(len(dst), len(src)), false
	c.Claim(func(h *Host) {
		to, from := extentOf(dst[:n], reflect.Value.Len), extentOf(src[:n], reflect.Value.Len)
		var err error
		if done, err = h.scope.Copy(to.p, from.p, to.size); !done && err == nil {
			h.claim(from, false)
			h.Overwrites(dst[:n])
		}
		h.note(err)
	})
	if !done {
		copy(dst, src)
	}
}

// Elements is a range over x that claims each element before it loads it.
func Elements[E any](c *Call, x []E) iter.Seq2[int, E] {
	return func(yield func(int, E) bool) {
		for i := range x {
			if c.Claim(func(h *Host) { h.Reads(&x[i]) }); !yield(i, x[i]) {
				return
			}
		}
	}
}

// Received is a range over ch that claims all before each receive.
func Received[E any](c *Call, ch <-chan E) iter.Seq[E] {
	return func(yield func(E) bool) {
		for c.ClaimAll() {
			if v, ok := <-ch; !ok || !yield(v) {
				return
			}
		}
	}
}

// Iterator is a range over the func seq that claims all whenever the loop's body gives control back to it.
// The body may run on any goroutine, so an error of the call only ends the range, and unwinds the stub once seq has returned.
func Iterator[F any](c *Call, seq F) F {
	f := reflect.ValueOf(seq)
	if f.IsNil() {
		return seq
	}
	return reflect.MakeFunc(f.Type(), func(body []reflect.Value) []reflect.Value {
		var stopped error
		f.Call([]reflect.Value{reflect.MakeFunc(body[0].Type(), func(values []reflect.Value) (goOn []reflect.Value) {
			defer func() {
				if err := c.outcome.failed(); err != nil && !c.detached && recover() != nil {
					stopped, goOn = err, []reflect.Value{reflect.Zero(body[0].Type().Out(0))}
				}
			}()
			defer c.ClaimAll()
			return body[0].Call(values)
		})})
		if stopped != nil {
			panic(stopped)
		}
		return nil
	}).Interface().(F)
}
