package memory

import (
	"errors"
	"slices"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/internal/fence"
)

// A placer puts the data of one loop on a device.
type placer struct {
	device  *Device
	traffic *traffic
	scope   *Scope
	schema  marshal.Schema
	tables  []*table // that are locked: the scope's, and that of the residents if anything is kept

	everywhere bool // all devices that have kept values are locked
	frugal     bool // memory is short, so nothing is to stay
}

func (p *placer) keeping() bool { return len(p.tables) > 1 }
func (p *placer) bus() bus      { return bus{p.device, p.traffic} }

// errElsewhere says that placing must start again, with the other devices locked.
var errElsewhere = errors.New("another device is needed")

// reach returns errElsewhere unless the devices of the replicas are locked.
func (p *placer) reach(replicas ...*replica) error {
	if !p.everywhere && slices.ContainsFunc(replicas, func(r *replica) bool { return r.device() != p.device }) {
		return errElsewhere
	}
	return nil
}

func (p *placer) fetch(sections ...section) error {
	if !p.everywhere && slices.ContainsFunc(sections, func(s section) bool { return s.isDirtyBeyond(p.device) }) {
		return errElsewhere
	}
	return fetch(sections, p.traffic)
}

// place fills in a stage. It tries again with more locks or with less memory, if that may help.
func (p *placer) place(s *Stage, roots []marshal.Root) error {
	p.tables = []*table{&p.scope.table}
	if residents.inUse.Load() {
		p.tables = append(p.tables, &residents.table)
		residents.mu.Lock()
		defer residents.mu.Unlock()
	}
	var others []*Device
	defer func() { unlockAll(others) }()
	for {
		err := p.attempt(s, roots)
		if err == nil {
			return nil
		}
		s.clear()
		switch {
		case errors.Is(err, errElsewhere):
			others, p.everywhere = residents.lockDevices(p.device), true
		case isShortage(err) && !p.frugal:
			p.frugal = true
		default:
			return err
		}
	}
}

func (p *placer) attempt(s *Stage, roots []marshal.Root) error {
	own := &p.scope.table
	own.mu.Lock()
	defer own.mu.Unlock()
	if err := p.yieldKept(); err != nil {
		return err
	}
	if p.keeping() {
		p.noteRoots(roots)
	}
	if own.tick() {
		if err := own.retire(p.traffic, own.surplus()...); err != nil {
			return err
		}
	}
	if err := p.placeWithView(s, roots); err != nil {
		return err
	}
	if s.view == nil {
		if err := p.unpack(&s.parcel, roots, !p.scope.Once || fence.On); err != nil {
			return err
		}
		if err := p.send(&s.parcel); err != nil {
			return err
		}
	}
	if err := p.supply(s.uses); err != nil {
		return err
	}
	s.beginWriting()
	return nil
}

// yieldKept takes from the scope what has come to be kept during the call.
func (p *placer) yieldKept() error {
	s := p.scope
	if !p.keeping() || s.keeps == residents.version || s.table.isEmpty() {
		return nil
	}
	wholes := s.table.sections(residents.addresses)
	for i := range wholes {
		wholes[i] = wholes[i].whole()
	}
	if err := s.table.retire(p.traffic, wholes...); err != nil {
		return err
	}
	s.keeps = residents.version
	return nil
}

// unpack walks from some roots, and places what it can.
func (p *placer) unpack(into *parcel, roots []marshal.Root, generous bool) (err error) {
	if into.image, err = marshal.Walk(p.schema, roots); err != nil {
		return err
	}
	if p.keeping() {
		defer p.noteRelinks(into.image) // in what is adopted too
	}
	if p.frugal {
		return nil
	}
	if p.keeping() {
		if err := residents.adopt(p.schema, into.image); err != nil {
			return err
		}
		if err := p.yieldKept(); err != nil {
			return err
		}
	}
	h := housing{placer: p, image: into.image, roots: roots, generous: generous}
	if !h.isWorthwhile() {
		return nil
	}
	if err := h.house(); err != nil {
		return err
	}
	into.spots = h.spots
	into.uses, err = h.place()
	return err
}

// copied returns what the tables have of the blocks that are not placed.
func (p *placer) copied(image *marshal.Image) (sections []section) {
	if !slices.ContainsFunc(p.tables, func(t *table) bool { return !t.isEmpty() }) {
		return nil
	}
	var addresses spanSet
	for _, b := range image.Blocks() {
		if !b.Placed() && b.Size > 0 {
			addresses.extend(extentOf(&b).addresses())
		}
	}
	for _, t := range p.tables {
		sections = append(sections, t.sections(addresses)...)
	}
	return sections
}

// send marshals the blocks that are not placed, from the newest contents, and links those that are.
func (p *placer) send(to *parcel) (err error) {
	if err := p.fetch(p.copied(to.image)...); err != nil {
		return err
	}
	if size := to.image.Layout(); size > 0 {
		if to.base, err = p.allocate(size); err != nil {
			return err
		}
		if err := to.image.Send(p.bus(), uint64(to.base)); err != nil {
			return err
		}
	}
	if len(to.uses) > 0 {
		to.numbers, err = p.link(to.image, to.spots)
	}
	to.uses.accept()
	to.spots = nil
	return err
}
