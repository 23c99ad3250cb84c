package plan

// A Scan describes the launches that come before those of a loop whose iterations read
// accumulators. They leave at TotalsAddr what each tile needs to find its first running state.
type Scan struct {
	TileBytes int64   // at TotalsAddr
	Levels    []Level // none if the loop is no scan; the terms of each may read the accumulators of those before it
	Pointers  bool    // the running state has some; not said before Version4

	// Apart lists the regions that must not overlap at all. Terms are computed
	// from the first of a pair, without the iteration's earlier writes to the second.
	Apart []RegionPair
}

// A RegionPair is two indexes of Regions.
type RegionPair struct{ Read, Written int }

// A Level is the kernels for some of a scan's accumulators.
type Level struct {
	General, Fast Kernel // leave the total of each tile; they are split as the loop's own are
	Sweeps        Sweeps
}

// Sweeps turn the totals of RangeHi tiles into the sum of all that comes before each.
type Sweeps struct {
	// Subtrees joins every RangeWalk-th total with the earlier ones of its group.
	// Once that is done for each power of its Lanes, place k holds the largest subtree
	// that ends with tile k, except that the last holds the total of all.
	Subtrees Kernel
	Prefixes Kernel // comes last, with a thread for each tile
}

// A Filter describes a slice that a loop appends to. The loop's kernels leave what each tile
// appends in a spool, at SpoolAddr. A tile's part starts with an int32, its total.
type Filter struct {
	Shape int // of an element

	// Step is the number of elements in each append. It is 0 if they are in the heap,
	// and the spool has instead the address of the latest Appended of each iteration that has one.
	Step int
	Most int // the elements, or lists, that an iteration may append

	TileBytes int64
	Sweeps    Sweeps // for the numbers of the tiles' elements
	Place     Kernel // copies the elements of RangeHi tiles, side by side, to PartialsOut
}

// An Appended is in the heap, and is followed by the elements of one append.
type Appended struct {
	Earlier uint64 // the address of the iteration's previous one, or 0
	Count   int64
}

// Kernels lists those that a run of the loop may launch. The ones that it lacks have no Name.
func (l *Loop) Kernels() []*Kernel {
	kernels := []*Kernel{&l.General, &l.Fast, &l.Fold, &l.OnePass.Kernel}
	for i := range l.Blocks {
		kernels = append(kernels, &l.Blocks[i].Kernel)
	}
	for i := range l.Scan.Levels {
		level := &l.Scan.Levels[i]
		kernels = append(kernels, &level.General, &level.Fast, &level.Sweeps.Subtrees, &level.Sweeps.Prefixes)
	}
	for i := range l.Filters {
		f := &l.Filters[i]
		kernels = append(kernels, &f.Sweeps.Subtrees, &f.Sweeps.Prefixes, &f.Place)
	}
	return kernels
}
