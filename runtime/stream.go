package runtime

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/driver"
)

// A stream runs a loop in pieces, each of which sends its own part of some large regions, computes and fetches
// it, while other pieces do the same. Those regions are never on the device as a whole. The rest are staged as ever.
type stream struct {
	*offload
	conveyor  driver.Conveyor
	regions   []int
	pieces    []piece
	trayBytes int64

	launching sync.Mutex    // guards the offload, and addrs
	addrs     []driver.Addr // the pointers of the regions, for the piece that is being launched
}

// planStream sets up a stream if the loop suits one, and returns the roots that are left to stage.
func (o *offload) planStream() []marshal.Root {
	conveyor, ok := o.device.Device.(driver.Conveyor)
	if !ok || o.reduces() {
		return o.roots
	}
	regions, size := o.passingRegions()
	if size < minStreamed || !o.isSeparable() {
		return o.roots
	}
	trays, each := conveyor.Trays(int(size))
	if trays == 0 {
		return o.roots
	}
	s := &stream{offload: o, conveyor: conveyor, regions: regions, trayBytes: int64(each)}
	if s.pieces = o.cut(regions, size, s.trayBytes); s.pieces == nil {
		return o.roots
	}
	var err error
	if o.trays, err = o.alloc(int64(trays * each)); err != nil {
		return o.roots
	}
	staged := slices.Clone(o.roots)
	for _, r := range regions {
		s.addrs = append(s.addrs, driver.Addr(uintptr(staged[r].Ptr))) // which is aligned as all its successors will be
		staged[r] = marshal.Root{}
	}
	o.stream = s
	return staged
}

// regionAddr is the device's pointer for a region.
func (o *offload) regionAddr(region int) driver.Addr {
	if s := o.stream; s != nil {
		if i := slices.Index(s.regions, region); i >= 0 {
			return s.addrs[i]
		}
	}
	return o.stage.Addr(region)
}

func (s *stream) launchAll() error { return s.conveyor.Convey(s, len(s.pieces)) }

// Load implements driver.Job.
func (s *stream) Load(index, number int, tray driver.Tray) error {
	p, base := &s.pieces[index], s.trays+driver.Addr(int64(number)*s.trayBytes)
	var in, out int64
	for _, c := range p.cargo {
		if c.dense || c.lo == c.hi {
			continue
		}
		marshal.Copy(c.in(tray, c.sent), s.host(c))
		if err := tray.Send(c.addr(base), c.in(tray, c.sent)); err != nil {
			return err
		}
		in += c.hi - c.lo
	}
	if err := s.launchPiece(p, base, tray); err != nil {
		return err
	}
	for _, c := range p.cargo {
		if !s.returns(c) {
			continue
		}
		if err := tray.Fetch(c.in(tray, c.got), c.addr(base)); err != nil {
			return err
		}
		out += c.hi - c.lo
	}
	s.call.profile.moved(in, out)
	return nil
}

func (s *stream) launchPiece(p *piece, base driver.Addr, tray driver.Tray) error {
	s.launching.Lock()
	defer s.launching.Unlock()
	for i, c := range p.cargo {
		s.addrs[i] = c.addr(base) - driver.Addr(c.lo)
	}
	program := s.program
	defer func() { s.program = program }()
	s.program = tray.Queue(program)
	if len(s.axes) > 1 {
		return s.launchSlab(p.lo, p.hi)
	}
	return s.launchRange(p.lo, p.hi)
}

// Unload implements driver.Job.
func (s *stream) Unload(index int, tray driver.Tray) {
	for _, c := range s.pieces[index].cargo {
		switch {
		case !s.returns(c):
		case c.got == c.sent:
			marshal.Copy(s.host(c), c.in(tray, c.got))
		default:
			marshal.StoreChanges(s.host(c), c.in(tray, c.sent), c.in(tray, c.got))
		}
	}
}

func (s *stream) returns(c cargo) bool {
	return s.roots[c.region].Use&marshal.Write != 0 && c.lo < c.hi
}

func (s *stream) host(c cargo) []byte {
	return unsafe.Slice((*byte)(s.roots[c.region].Ptr), c.hi)[c.lo:]
}

func (c cargo) in(tray driver.Tray, at int64) []byte { return tray.Bytes()[at:][:c.hi-c.lo] }

// addr is where the cargo lies in a tray's counterpart. It moves if the region's pointer would otherwise look like nil.
func (c cargo) addr(base driver.Addr) driver.Addr {
	addr := base + driver.Addr(c.sent)
	if addr-driver.Addr(c.lo) < driver.MinAddr {
		addr -= driver.MinAddr
	}
	return addr
}
