package footprint

// Independent reports whether it is proved that no iteration touches a byte which another writes. It believes no promise.
func (f *Footprint) Independent() bool {
	return !f.some(func(w *access) bool {
		return w.write && f.some(func(a *access) bool { return w.extent.Meets(a.extent) && !f.apart(w, a) })
	})
}
