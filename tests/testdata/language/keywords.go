// Keyword extraction: read-only maps passed in (string and struct keys, and a nil one),
// and maps local to an iteration that grow, shrink, are ranged over and are returned to the host.
package keywords // large

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"programs/same"
)

type Pair struct{ First, Second string }

type Model struct {
	Weight  map[string]float64
	Phrases map[Pair]string
	Stop    map[string]struct{}
}

func (m *Model) count(text string) map[string]int {
	counts := map[string]int{}
	words := strings.Fields(text)
	for i := 0; i < len(words); i++ {
		word := words[i]
		if i+1 < len(words) {
			if phrase, ok := m.Phrases[Pair{word, words[i+1]}]; ok {
				word = phrase
				i++
			}
		}
		if _, stop := m.Stop[word]; !stop {
			counts[word]++
		}
	}
	return counts
}

type Result struct {
	Keywords []string
	Repeated map[string]int
	Distinct int
}

//gokernel:parallel
func Extract(m *Model, texts []string, limit int) []Result {
	results := make([]Result, len(texts))
	for i, text := range texts {
		counts := m.count(text)
		results[i].Distinct = len(counts)
		for word, n := range counts {
			if n < 2 {
				delete(counts, word)
			}
		}
		score := func(w string) float64 { return float64(counts[w]) * m.Weight[w] }
		words := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
			return cmp.Or(cmp.Compare(score(b), score(a)), strings.Compare(a, b))
		})
		results[i].Keywords = words[:min(limit, len(words))]
		results[i].Repeated = counts
	}
	return results
}

func Check(t *testing.T) {
	r := rand.New(rand.NewPCG(12, 3))
	vocabulary := strings.Fields("the of new york machine learning and a go")
	m := &Model{
		Weight:  map[string]float64{"new_york": 9, "ml": 7.5},
		Phrases: map[Pair]string{{"new", "york"}: "new_york", {"machine", "learning"}: "ml"},
	}
	for i := range 400 {
		word := "term" + strconv.Itoa(i)
		vocabulary = append(vocabulary, word)
		m.Weight[word] = 1 + r.Float64()
	}
	texts := make([]string, 240)
	for i := range texts {
		for range i {
			at := r.IntN(1 + r.IntN(len(vocabulary)-1))
			texts[i] += strings.Join(vocabulary[at:at+1+r.IntN(2)], " ") + "\n"
		}
	}
	for _, m.Stop = range []map[string]struct{}{nil, {"the": {}, "of": {}, "and": {}, "a": {}}} {
		want := Extract(m, texts, 5)
		got, err := ExtractKernel(t.Context(), m, texts, 5)
		same.OK(t, err)
		same.Bits(t, got, want)

		got[0].Repeated["added"]++ // an ordinary map on the host
		same.Bits(t, got[0].Repeated, map[string]int{"added": 1})
	}
}
