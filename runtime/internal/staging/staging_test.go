package staging

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/gokernel/gokernel/runtime/driver"
)

// A lateBus makes each copy only when it is waited for, the latest moment that a driver may choose.
type lateBus struct {
	device   []byte
	pinned   int
	lockable int   // bytes
	err      error // of every copy
}

func (b *lateBus) Pin(size int) (Tray, error) {
	if b.pinned+size > b.lockable {
		return nil, driver.ErrOutOfMemory
	}
	b.pinned += size
	return &lateTray{bus: b, memory: make([]byte, size)}, nil
}

func (*lateBus) Attach(f func() error) error { return f() }
func (*lateBus) Wait() error                 { return nil }

type lateTray struct {
	bus              *lateBus
	memory, dst, src []byte
}

func (b *lateTray) Bytes() []byte { return b.memory }

func (b *lateTray) Send(dst driver.Addr, src []byte) error {
	b.dst, b.src = b.bus.device[dst:], src
	return nil
}

func (b *lateTray) Fetch(dst []byte, src driver.Addr) error {
	b.dst, b.src = dst, b.bus.device[src:]
	return nil
}

func (*lateTray) Launch(driver.Program, string, driver.Grid, []uint64) error {
	return errors.ErrUnsupported
}

func (b *lateTray) Finish() error {
	started := b.dst != nil
	copy(b.dst, b.src)
	if b.dst, b.src = nil, nil; started {
		return b.bus.err
	}
	return nil
}

func TestCopiesReuseBoundedBuffers(t *testing.T) {
	const most, at = 2 * maxCouriers * trayBytes, 3
	for _, lockable := range []int{2 * trayBytes, 1 << 40} {
		bus := &lateBus{lockable: lockable}
		c := Couriers{Bus: bus}
		for _, size := range []int{minStaged, 9<<20 + 13, most/4 + 5, minStaged + 1} {
			want, got := make([]byte, size), make([]byte, size)
			_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(want) // never fails
			bus.device = make([]byte, at+size)
			if !c.Take(size) {
				t.Fatalf("a copy of %d bytes is left to the driver", size)
			}
			if err := errors.Join(c.Write(at, want), c.Read(got, at)); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(bus.device[at:], want) || !bytes.Equal(got, want) {
				t.Errorf("%d bytes do not arrive", size)
			}
		}
		if bus.pinned > most {
			t.Errorf("%d bytes are locked, want at most %d", bus.pinned, most)
		}
	}
}

func TestTheDriverMakesTheOtherCopies(t *testing.T) {
	if c := (Couriers{Bus: &lateBus{lockable: 1 << 40}}); c.Take(minStaged - 1) {
		t.Error("a small copy is staged")
	}
	if c := (Couriers{Bus: &lateBus{}}); c.Take(minStaged) {
		t.Error("a copy is staged with no memory locked")
	}
}

func TestAFailedFetchStoresNothing(t *testing.T) {
	lost := errors.New("lost")
	c := Couriers{Bus: &lateBus{device: bytes.Repeat([]byte{1}, minStaged), lockable: 1 << 40, err: lost}}
	got := make([]byte, minStaged)
	c.Take(len(got))
	if err := c.Read(got, 0); !errors.Is(err, lost) || bytes.IndexByte(got, 1) >= 0 {
		t.Errorf("Read: %v, with a byte stored at %d", err, bytes.IndexByte(got, 1))
	}
}
