// PageRank on a pointer graph with cycles and shared nodes, updated in place under a host loop.
// The kernel also stores pointers, which must be the host's own addresses afterwards.
package pagerank // large

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"programs/same"
)

type Page struct {
	URL     string
	In, Out []*Page
	Rank    float64
	Patron  *Page // the page that contributes most to Rank
	next    float64
}

func (p *Page) link(to *Page) {
	p.Out = append(p.Out, to)
	to.In = append(to.In, p)
}

func (p *Page) share() float64 { return p.Rank / float64(len(p.Out)) }

//gokernel:parallel
func Rank(pages []*Page, damping float64, steps int) {
	base := (1 - damping) / float64(len(pages))
	for range steps {
		//gokernel:parallel
		for _, p := range pages {
			var sum, best float64
			for _, q := range p.In {
				s := q.share()
				sum += s
				if s > best {
					best, p.Patron = s, q
				}
			}
			p.next = base + damping*sum
		}
		//gokernel:parallel
		for _, p := range pages {
			p.Rank = p.next
		}
	}
}

func crawl(n int) []*Page {
	r := rand.New(rand.NewPCG(1, 1))
	pages := make([]*Page, n)
	for i := range pages {
		pages[i] = &Page{URL: fmt.Sprintf("/wiki/%d", i), Rank: 1 / float64(n)}
	}
	for i, p := range pages {
		p.link(pages[(i+1)%n])
		for range r.IntN(6) {
			p.link(pages[r.IntN(1+r.IntN(n))])
		}
	}
	pages[7].link(pages[7])
	return pages
}

func Check(t *testing.T) {
	got, want := crawl(1500), crawl(1500)
	before, inbound := slices.Clone(got), &got[0].In[0]

	Rank(want, 0.85, 12)
	same.OK(t, RankKernel(t.Context(), got, 0.85, 12))
	same.Bits(t, got, want)

	if !slices.Equal(got, before) || &got[0].In[0] != inbound {
		t.Fatal("pages or their link lists moved")
	}
	for _, p := range got {
		if !slices.Contains(p.In, p.Patron) {
			t.Fatalf("the patron of %s is not one of its referrers", p.URL)
		}
	}
}
