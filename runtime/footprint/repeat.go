package footprint

// Repeatable reports whether no iteration reads a byte that the loop writes, so that running it again changes nothing.
func (f *Footprint) Repeatable() bool {
	return !f.some(func(w *access) bool {
		isOpaque := w.size == 0 // all that is known of its region is that it is written
		return w.write && (w.atomic || w.operator != 0 || isOpaque || f.some(func(r *access) bool {
			return !r.write && w.extent.Meets(r.extent) && !f.beside(w, r)
		}))
	})
}

// beside reports whether a and b are different fields of the iteration's own element.
func (f *Footprint) beside(a, b *access) bool {
	return f.apart(a, b) && len(a.free)+len(b.free) == 0 && !a.cell.Meets(b.cell)
}
