// An extreme's companions are pointers, slices and strings, which must be the caller's own.
package companions

import (
	"testing"

	"programs/same"
)

type Item struct {
	Cost  float32
	Name  string
	Parts []int
}

//gokernel:reduce
func Cheapest(items []Item, best *Item) (*Item, string, []int) {
	cost, name, parts := best.Cost, "none", []int(nil)
	for i := range items {
		if it := &items[i]; it.Cost < cost {
			cost, best, name, parts = it.Cost, it, it.Name, it.Parts
		}
	}
	return best, name, parts
}

//gokernel:reduce
func Dearest(items []*Item) (best *Item) {
	var cost float32
	for _, it := range items {
		if it.Cost > cost {
			cost, best = it.Cost, it
		}
	}
	return best
}

func Check(t *testing.T) {
	items, pointers := make([]Item, 300), make([]*Item, 300)
	for i := range items {
		items[i] = Item{float32((i*37 + 11) % 101), "abcdefg"[i%7:], []int{i}}
		pointers[len(items)-1-i] = &items[i]
	}
	for _, start := range []*Item{{Cost: 50}, {Cost: -1}} {
		best, name, parts, err := CheapestKernel(t.Context(), items, start)
		same.OK(t, err)
		wantBest, wantName, wantParts := Cheapest(items, start)
		same.Bits(t, []any{best == wantBest, name, parts}, []any{true, wantName, wantParts})
		same.Bits(t, parts == nil || &parts[0] == &wantParts[0], true)
	}
	best, err := DearestKernel(t.Context(), pointers)
	same.OK(t, err)
	same.Bits(t, best == Dearest(pointers), true)
}
