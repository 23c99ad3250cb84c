package memory

import "github.com/gokernel/gokernel/marshal"

// A shadow does the job of a record for a large replica without links, on the device. The
// bytes come back twice, but that is many times faster than touching new pages on the host.

// maxRecord is the size up to which a segment had better have a record. Tests lower it.
var maxRecord int64 = 32 << 20

// startShadow reports whether the replica has a shadow, which it makes if that is better than a record and there is room.
func (r *replica) startShadow() bool {
	s := r.segment
	if r.record != nil || s.size <= maxRecord || s.kinds&^marshal.Scalars != 0 {
		return false
	}
	if r.shadow == 0 {
		r.shadow, _ = r.device().driver.Alloc(uint64(s.size)) // a record will do instead
	}
	return r.shadow != 0
}

// cast copies valid spans to the shadow, before kernels write them.
func (r *replica) cast(spans spanSet) error {
	for _, s := range (spanSet{spans.hull()}).minus(r.shadowed) {
		if err := r.device().driver.Copy(offsetIn(r.shadow, s.Lo), r.addr(s.Lo), uint64(length(s))); err != nil {
			return err
		}
	}
	r.shadowed.add(spans)
	return nil
}

// readShadow returns a span of the shadow, which is valid until the next call.
func (r *replica) readShadow(s span, count *traffic) ([]byte, error) {
	d := r.device()
	sent := resized(&d.shadowBuffer, length(s))
	return sent, bus{d, count}.Read(sent, uint64(offsetIn(r.shadow, s.Lo)))
}

// inheritShadow gives the replica what another has in its shadow, at offsets that are greater by shift.
func (p *placer) inheritShadow(to, from *replica, shift int64) (err error) {
	if len(from.shadowed) == 0 {
		return nil
	}
	if to.shadow == 0 {
		if to.shadow, err = p.allocate(uint64(to.segment.size)); err != nil {
			return err
		}
	}
	all := from.shadowed.hull()
	to.shadowed.add(from.shadowed.shifted(shift))
	return p.device.driver.Copy(offsetIn(to.shadow, all.Lo+shift), offsetIn(from.shadow, all.Lo), uint64(length(all)))
}
