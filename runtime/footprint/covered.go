package footprint

// Covered reports whether a loop that ends normally has written all of a region's Extent, whatever it has read.
func (f *Footprint) Covered(region int) bool {
	writes := Footprint{axes: f.axes, objects: f.objects, accesses: make([]access, 0, 4)}
	for k := range f.accesses {
		if a := &f.accesses[k]; a.region == region && a.write && a.regular() {
			writes.accesses = append(writes.accesses, *a)
		}
	}
	return len(writes.accesses) > 0 && writes.tiled(&writes.accesses[0]) == f.Extent(region)
}
