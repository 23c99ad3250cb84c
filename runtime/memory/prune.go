package memory

import (
	"errors"
	"maps"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
)

// A stub may change pointers in kept memory. What loops have adopted, and the values then no longer reach, is the
// program's again, so it is fetched and released. That takes a walk, which only a call that uses the values may make,
// and only the last of several: at any other time their owner may be changing them.
//
// What the program has asked to keep is pinned, so that swapping or shortening buffers costs nothing. So is what a loop
// with maps adopts, since walking a map that another call is changing would end the process.

// A trail is how one loop looks behind the interfaces of kept memory, which a Kept's own shapes do not.
type trail struct {
	schema  marshal.Schema
	holders map[marshal.Root]bool
}

// remember notes that a loop's schema has led from some of k's memory to more.
func (k *Kept) remember(schema marshal.Schema, holders []marshal.Root) {
	loop := unsafe.SliceData(schema.Shapes)
	if k.trails == nil {
		k.trails = map[*marshal.Shape]trail{}
	}
	if _, ok := k.trails[loop]; !ok {
		schema.Known = slices.Clone(schema.Known)
		k.trails[loop] = trail{withoutSpare(schema), map[marshal.Root]bool{}}
	}
	for _, root := range holders {
		k.trails[loop].holders[root] = true
	}
}

// Relinks says that host code is about to change pointers in the size bytes at p, or in what those lead to.
func (s *Scope) Relinks(p unsafe.Pointer, size int64) {
	t := &residents
	if size <= 0 || t.liveKinds.Load() == 0 { // see noteRoots
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, k := range t.keeps {
		if k.linkKinds != 0 && k.addresses.meets(extent{p, size}.addresses()) {
			k.relinked = true
			s.use(k)
		}
	}
}

func (s *Scope) use(k *Kept) {
	if !slices.Contains(s.used, k) {
		s.used = append(s.used, k)
		k.users++
	}
}

// noteRoots notes which kept graphs a loop starts from.
func (p *placer) noteRoots(roots []marshal.Root) {
	t := &residents
	if t.liveKinds.Load() == 0 { // host code has had no need to claim what it wrote
		note(&t.rewritten, allKinds)
	}
	t.noteRewritten()
	for _, k := range t.keeps {
		if k.linkKinds != 0 && slices.ContainsFunc(roots, func(root marshal.Root) bool { return k.addresses.meets(rangeOf(&root)) }) {
			p.scope.use(k)
		}
	}
}

// noteRelinks notes in which kept graphs a loop may change pointers, and which it reaches of those that have changed.
func (p *placer) noteRelinks(image *marshal.Image) {
	blocks := image.Blocks()
	for _, k := range residents.keeps {
		for i := 0; i < len(blocks) && k.linkKinds != 0; i++ {
			b := &blocks[i]
			stores := !p.schema.ScalarStores && b.Written()
			if (k.relinked || stores && image.Kinds(i)&^marshal.Scalars != 0) && k.addresses.meets(extentOf(b).addresses()) {
				k.relinked = true
				p.scope.use(k)
				break
			}
		}
	}
}

// noteRewritten passes the claims by kind on to each Kept.
func (t *keeper) noteRewritten() {
	if t.rewritten.Load() == 0 {
		return
	}
	kinds := marshal.Kinds(t.rewritten.Swap(0))
	for _, k := range t.keeps {
		k.relinked = k.relinked || k.linkKinds&kinds != 0
	}
}

// leaveKept ends the scope's use of kept graphs, and prunes those that need it.
func (s *Scope) leaveKept() (err error) {
	if len(s.used) == 0 {
		return nil
	}
	t, used := &residents, s.used
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteRewritten()
	s.used = nil
	for _, k := range used {
		k.users--
	}
	isDue := func(k *Kept) bool { return k.adopted && k.relinked && k.users == 0 }
	if !slices.ContainsFunc(used, isDue) {
		return nil
	}
	defer unlockAll(t.lockDevices(nil))
	for _, k := range used {
		if isDue(k) {
			err = errors.Join(err, t.prune(k, &s.traffic))
		}
	}
	return err
}

// prune fetches and releases what k's values no longer reach. After an error that stays kept. The devices must be locked.
func (t *keeper) prune(k *Kept, count *traffic) error {
	still, err := k.retrace()
	if err != nil {
		return nil // a walk that fails shows nothing to be out of reach
	}
	gone := reached{addresses: k.addresses.minus(still.addresses), empties: k.empties.minus(still.empties)}
	if err := fetch(t.sections(gone.addresses), count); err != nil {
		return err
	}
	k.reached, k.relinked, k.adopted = reached{}, false, len(still.addresses.minus(k.pinned.addresses)) > 0
	t.extend(k, still)
	t.release(gone)
	return nil
}

// retrace returns what is pinned, and the blocks that k has some of and its values still reach. It drops the holders of trails that are not among them.
func (k *Kept) retrace() (reached, error) {
	has := func(e extent) bool { return k.addresses.meets(e.addresses()) || k.empties.meets(e.addresses()) }
	still, err := reachSome(marshal.Schema{Shapes: k.shapes}, k.roots, has)
	still.add(k.pinned)
	for _, t := range k.trails {
		for root := range t.holders {
			t.holders[root] = false // until it is found
		}
	}
	for grown := true; grown && err == nil; {
		grown = false
		for _, t := range k.trails {
			var roots []marshal.Root
			for root, found := range t.holders {
				if !found && still.addresses.covers(rangeOf(&root)) {
					roots, t.holders[root] = append(roots, root), true
				}
			}
			if len(roots) > 0 {
				more, walkErr := reachSome(t.schema, roots, has)
				still.add(more)
				grown, err = true, errors.Join(err, walkErr)
			}
		}
	}
	for _, t := range k.trails {
		maps.DeleteFunc(t.holders, func(_ marshal.Root, found bool) bool { return !found })
	}
	return still, err
}
