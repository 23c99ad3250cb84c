// Many goroutines call one stub at once, from its very first use, sharing a read-only table.
// Each gets its own output, its own sum and its own panic, never another caller's.
package crowd // large

import (
	"sync"
	"testing"

	"programs/same"
)

//gokernel:reduce
func Lookup(table, keys, out []int, salt int) (sum int) {
	for i, k := range keys {
		v := table[k] ^ salt
		out[i] = v
		sum += v
	}
	return sum
}

type call struct {
	keys, out []int
	salt, sum int
	err       error
}

func Check(t *testing.T) {
	const callers, rounds, bad = 12, 8, 150
	table := make([]int, 512)
	for i := range table {
		table[i] = i * i
	}
	calls := make([]call, callers*rounds)
	for id := range calls {
		n := 200 + id*53%3000
		calls[id] = call{keys: make([]int, n), out: make([]int, n), salt: id * 7919}
		for i := range n {
			calls[id].keys[i] = (i*13 + id) % len(table)
		}
		if id%7 == 3 {
			calls[id].keys[bad] = 1000 + id
		}
	}

	var group sync.WaitGroup
	start := make(chan struct{})
	for g := range callers {
		group.Go(func() {
			<-start
			for r := range rounds {
				c := &calls[g*rounds+r]
				c.sum, c.err = LookupKernel(t.Context(), table, c.keys, c.out, c.salt)
			}
		})
	}
	close(start)
	group.Wait()

	for id, c := range calls {
		want := make([]int, len(c.keys))
		if id%7 == 3 {
			same.Panic(t, c.err, func() { Lookup(table, c.keys, want, c.salt) })
			same.Bits(t, c.out[:bad], want[:bad])
			continue
		}
		same.OK(t, c.err)
		same.Bits(t, c.sum, Lookup(table, c.keys, want, c.salt))
		same.Bits(t, c.out, want)
	}
}
