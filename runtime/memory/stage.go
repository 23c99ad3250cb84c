package memory

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
)

// A Stage is the data of one kernel loop, on a device. Commit or Discard ends
// it, and the device stays locked until then.
type Stage struct {
	traffic // BytesIn and BytesOut count what it has copied to and from devices

	device *Device
	image  *marshal.Image // nil once the stage has ended
	base   driver.Addr    // of the memory for what is not kept, or 0
	uses   []use

	received bool
}

var errEnded = errors.New("internal error: a stage is used after its end")

// Stage makes what the roots reach available to kernels, sending what is not
// there yet. The caller holds d's lock. If another device has results that are
// needed, Stage gives that lock up for a while before it touches d.
func (d *Device) Stage(schema marshal.Schema, roots []marshal.Root) (*Stage, error) {
	image, err := marshal.Walk(schema, roots)
	if err != nil {
		return nil, err
	}
	s := &Stage{device: d, image: image}
	err = residents.place(s)
	if err == nil {
		err = s.sendRest()
	}
	if err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

// sendRest marshals the blocks that do not lie in replicas.
func (s *Stage) sendRest() error {
	size := s.image.Layout()
	if size == 0 {
		return nil
	}
	base, err := s.device.driver.Alloc(size)
	if errors.Is(err, driver.ErrOutOfMemory) {
		residents.mu.Lock()
		base, err = residents.evictFor(s, size)
		residents.mu.Unlock()
	}
	if err != nil {
		return err
	}
	s.base = base
	return s.image.Send(link{s.device, &s.traffic}, uint64(base))
}

// Addr returns the device's pointer for a root's Ptr, which is 0 only for nil.
func (s *Stage) Addr(root int) driver.Addr { return driver.Addr(s.image.Addr(root)) }

// Foreign describes the type or func that has a foreign number on the device. For any other number it returns "".
func (s *Stage) Foreign(number int64) string {
	if s.image == nil {
		return ""
	}
	return s.image.Foreign(number)
}

// Receive prepares for Commit. It makes Go objects of what the kernels have left
// reachable in the used part of a heap, and decodes the results, whose maps are
// empty until Commit. It changes nothing else, so after an error, such as a
// *marshal.UnfitError, Discard leaves the host as it was.
func (s *Stage) Receive(heap marshal.Heap, results ...marshal.Result) error {
	if s.image == nil {
		return errEnded
	}
	err := s.image.Receive(link{s.device, &s.traffic}, heap, results...)
	s.received = err == nil
	return err
}

// Checkpoint lets Discard undo all of the launches that follow it. It fetches
// the earlier results, in kept values, that they may overwrite.
func (s *Stage) Checkpoint() error {
	if !s.writesKept() {
		return nil
	}
	residents.mu.Lock()
	defer residents.mu.Unlock()
	var transfers []transfer
	for _, u := range s.uses {
		if len(u.written) > 0 {
			transfers = append(transfers, transfer{u.replica, u.written.minus(u.undoable)})
		}
	}
	if err := download(transfers, &s.traffic); err != nil {
		return err
	}
	for i := range s.uses {
		if u := &s.uses[i]; len(u.written) > 0 {
			u.replica.dirty.add(u.written)
			u.undoable = u.written
		}
	}
	return nil
}

// Commit brings the kernels' writes to the host, except that those to kept values stay on the device.
func (s *Stage) Commit() error {
	if s.image == nil {
		return errEnded
	}
	if !s.received {
		if err := s.Receive(marshal.Heap{}); err != nil {
			s.Discard()
			return err
		}
	}
	defer s.end()
	if s.base != 0 {
		defer residents.invalidateCopied(s.image) // after an error too, since some stores may have been made
	}
	return s.image.Commit(link{s.device, &s.traffic})
}

// Discard forgets the kernels' writes. Without a Checkpoint, writes over kept
// results that have not been fetched remain, since there is nothing to go back
// to. It does nothing if the stage has ended.
func (s *Stage) Discard() {
	if s.image == nil {
		return
	}
	defer s.end()
	if !s.writesKept() {
		return
	}
	residents.mu.Lock()
	defer residents.mu.Unlock()
	for _, u := range s.uses {
		if len(u.undoable) > 0 {
			u.replica.forget(u.undoable)
		}
	}
}

func (s *Stage) writesKept() bool {
	return slices.ContainsFunc(s.uses, func(u use) bool { return len(u.written) > 0 })
}

func (s *Stage) end() {
	if s.base != 0 {
		s.device.driver.Free(s.base)
	}
	s.image.Release()
	s.image, s.uses = nil, nil
}
