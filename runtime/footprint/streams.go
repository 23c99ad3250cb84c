package footprint

// A Stream is an access that every iteration of a single loop makes, each to the element after its predecessor's.
type Stream struct {
	Region int
	Offset int64 // of the first iteration's element, in the region's object
	Size   int64
	Write  bool
}

// Streams lists those of the loop.
func (f *Footprint) Streams() (streams []Stream) {
	for k := range f.accesses {
		if a := &f.accesses[k]; a.regular() && a.strides[0] == a.size {
			streams = append(streams, Stream{a.region, a.cell.Lo - f.objects[a.region].Lo, a.size, a.write})
		}
	}
	return streams
}
