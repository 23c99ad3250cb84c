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

// Below writes only variables of its own, so a partial result may call it needlessly.
func (it Item) Below(limit float32) bool {
	costs := [2]float32{it.Cost, limit}
	costs[len(it.Name)&1]++
	return costs[0] < costs[1]
}

type Ends struct{ First, Last int }

//gokernel:reduce
func Survey(items []Item) (ok bool, ends Ends) {
	ok = true
	var cost float32
	for i, it := range items {
		ok = ok && it.Below(200) && [2]int{i, 1}[i&1] >= 0
		if it.Cost > cost {
			cost, ends = it.Cost, Ends{it.Parts[0], i}
		}
	}
	return ok, ends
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
	ok, ends, err := SurveyKernel(t.Context(), items)
	same.OK(t, err)
	wantOK, wantEnds := Survey(items)
	same.Bits(t, []any{ok, ends}, []any{wantOK, wantEnds})

	best, err := DearestKernel(t.Context(), pointers)
	same.OK(t, err)
	same.Bits(t, best == Dearest(pointers), true)
}
