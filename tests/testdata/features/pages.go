// An iteration stores what it allocates in an object that another has allocated and published.
//
// large: Oclgrind does not see that atomics order other accesses
package pages

import (
	"sync/atomic"
	"testing"

	"programs/same"
)

const perPage = 16

type Page struct{ slots [perPage]*int }

//gokernel:parallel
func Fill(pages []atomic.Pointer[Page]) {
	for i := range len(pages) * perPage {
		page := &pages[i/perPage]
		if page.Load() == nil {
			page.CompareAndSwap(nil, new(Page))
		}
		page.Load().slots[i%perPage] = new(i)
	}
}

func values(pages []atomic.Pointer[Page]) (all []int) {
	for i := range pages {
		for _, p := range pages[i].Load().slots {
			all = append(all, *p)
		}
	}
	return all
}

func Check(t *testing.T) {
	n := same.Sized(20_000, 10) // enough for each thread to take several iterations
	got, want := make([]atomic.Pointer[Page], n), make([]atomic.Pointer[Page], n)
	same.OK(t, FillKernel(t.Context(), got))
	Fill(want)
	same.Bits(t, values(got), values(want))
}
